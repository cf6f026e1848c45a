package dev.loopbridge.internal.scheduler;

import java.util.concurrent.locks.LockSupport;

/**
 * Parks a thread, however deep its stack is. As with {@link LockSupport}, a call may return early, and
 * leaves an interrupt to the caller.
 *
 * <p>Unmounting a virtual thread takes stack in proportion to its depth, which no headroom can cover.
 * A thread that overflows there waits on its carrier instead. {@code Object.wait} can do that.
 */
final class Parking {
  /** What a thread waits for. No {@code unpark} reaches a thread on its carrier, so it polls this. */
  interface Goal {
    boolean isReached();
  }

  private Parking() {}

  /** Loads the classes that parking needs, while there is stack for that. */
  static void load() {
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
        while (!goal.isReached() && System.nanoTime() - start < nanos) {
          spare.wait(1);
        }
      }
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
    } finally {
      spare.release();
    }
  }
}
