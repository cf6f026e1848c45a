package dev.loopbridge.example;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Events that other threads record and a test waits for. */
final class Journal<T> {
  static final Duration PATIENCE = Duration.ofSeconds(40);

  private final List<T> events = new ArrayList<>();

  synchronized void add(T event) {
    events.add(event);
    notifyAll();
  }

  synchronized List<T> matching(Predicate<T> filter) {
    return events.stream().filter(filter).toList();
  }

  List<T> all() {
    return matching(event -> true);
  }

  T awaitFirst() throws InterruptedException {
    return await(event -> true);
  }

  T await(Predicate<T> filter) throws InterruptedException {
    return await(1, filter).get(0);
  }

  synchronized List<T> await(int count, Predicate<T> filter) throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (matching(filter).size() < count) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        throw new AssertionError("Fewer than " + count + " events match among " + events);
      }
      NANOSECONDS.timedWait(this, left);
    }
    return matching(filter);
  }
}
