package dev.loopbridge.contract;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A list to which any thread adds, and on which a test can wait. */
public final class Journal<T> {
  // Guarded by this.
  private final List<T> entries = new ArrayList<>();

  public synchronized void add(T entry) {
    entries.add(entry);
    notifyAll();
  }

  public synchronized List<T> entries() {
    return new ArrayList<>(entries);
  }

  /** Blocks until the entries satisfy {@code condition}, and fails if they never do. */
  public synchronized List<T> blockUntil(String expected, Predicate<List<T>> condition) {
    long deadline = System.nanoTime() + Steps.PATIENCE.toNanos();
    while (!condition.test(entries)) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        fail("Waited in vain for " + expected + " among " + entries);
      }
      try {
        NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        fail("Interrupted while waiting for " + expected, e);
      }
    }
    return entries();
  }

  public void blockUntil(T entry) {
    blockUntil(String.valueOf(entry), all -> all.contains(entry));
  }

  /** Asserts the entries as they are now. */
  public void assertIs(Object... expected) {
    assertEquals(List.of(expected), entries());
  }

  /** Waits for as many entries as are expected, then asserts them. */
  public void assertBecomes(Object... expected) {
    blockUntil(List.of(expected).toString(), all -> all.size() >= expected.length);
    assertIs(expected);
  }
}
