package dev.loopbridge.internal.scheduler;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.locks.LockSupport;

/**
 * Parks a thread, however deep its stack is. As with {@link LockSupport}, a call may return early, and
 * leaves an interrupt to the caller.
 *
 * <p>Unmounting a virtual thread takes stack in proportion to its depth, which no headroom can cover.
 * A thread that overflows there waits on its carrier instead. {@code Object.wait} can do that.
 */
final class Parking {
  /** Naps grow to this, so that many waiting threads do not take all of a processor. */
  private static final long LONGEST_NAP_MILLIS = 50;

  /** What a thread waits for. No {@code unpark} reaches a thread on its carrier, so it polls this. */
  interface Goal {
    boolean isReached();
  }

  private Parking() {}

  /** Loads the classes that a deep thread needs, while there is stack for that. */
  static void load() {
    Pins.monitor();
    SpareCarrier.load();
  }

  static void park(Goal goal) {
    try {
      LockSupport.park();
    } catch (StackOverflowError cannotUnmount) {
      waitOnCarrier(goal, Long.MAX_VALUE);
    }
  }

  static void parkNanos(Goal goal, long nanos) {
    try {
      LockSupport.parkNanos(nanos);
    } catch (StackOverflowError cannotUnmount) {
      waitOnCarrier(goal, nanos);
    }
  }

  private static void waitOnCarrier(Goal goal, long nanos) {
    long start = System.nanoTime();
    SpareCarrier spare = new SpareCarrier();
    try {
      spare.request();
      synchronized (spare) {
        long waited = 0;
        do {
          spare.wait(Math.min(1 + NANOSECONDS.toMillis(waited) / 8, LONGEST_NAP_MILLIS));
          waited = System.nanoTime() - start;
        } while (!goal.isReached() && waited < nanos);
      }
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
    } finally {
      spare.release();
    }
  }
}
