package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.sleep;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.fail;

import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Outcome;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.function.Executable;

/** The small moves from which the tests are told. */
public final class Steps {
  /** How long a test waits for something that should happen at once. */
  public static final Duration PATIENCE =
      Duration.ofSeconds(Long.getLong("contract.patienceSeconds", 20));

  private Steps() {}

  /** Suspends until the task is cancelled. */
  public static Integer hang() throws Exception {
    return await(EventLoop.current().<Integer>createFuture());
  }

  /** Yields enough turns for whatever is ready on this loop to run its course. */
  public static void turns() {
    for (int i = 0; i < 20; i++) {
      sleep(Duration.ZERO);
    }
  }

  /** Blocks until the garbage collector has taken the referent. */
  public static void assertCollected(Reference<?> reference) {
    eventually(
        () -> {
          System.gc();
          return reference.refersTo(null);
        },
        () -> reference.get() + " is still reachable.");
  }

  /** A body that fails at once. */
  @SuppressWarnings("DoNotCallSuggester") // Throwing is the point.
  public static Integer raise(Exception failure) throws Exception {
    throw failure;
  }

  /** A body that fails once the other tasks have had their turns. */
  public static Integer raiseLater(Exception failure) throws Exception {
    turns();
    throw failure;
  }

  public static void startThread(Runnable action) {
    Thread thread = new Thread(action, "contract-helper");
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * Runs {@code action} on a new thread and blocks until it has returned. A task that calls this
   * holds its loop meanwhile, so the call fails if the action throws or waits for the loop.
   */
  public static void onAnotherThread(Runnable action) throws Exception {
    FutureTask<Void> call = new FutureTask<>(action, null);
    startThread(call);
    call.get(PATIENCE.toNanos(), NANOSECONDS);
  }

  /** Polls for a state whose change nothing announces, such as a cleared weak reference. */
  public static void eventually(BooleanSupplier condition, Supplier<String> otherwise) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        fail(otherwise);
      }
      LockSupport.parkNanos(200_000);
    }
  }

  /** Asserts that {@code call} throws this very object. */
  public static void assertThrowsSame(Throwable expected, Executable call) {
    assertSame(expected, assertThrows(Throwable.class, call));
  }

  public static Throwable failureOf(Future<?> future) {
    return assertInstanceOf(Outcome.Failure.class, future.outcome()).error();
  }
}
