package dev.loopbridge.internal.scheduler;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Decides when a busy loop on virtual threads leaves its carrier thread to other loops. It has to
 * park: after {@code Thread.yield()}, a carrier prefers what it queued itself, and so would come
 * straight back to this loop. Baton holder only.
 */
final class TimeSlice {
  private static final long LENGTH = TimeUnit.MILLISECONDS.toNanos(2);
  // While steps are this quick, the clock is read only once in so many.
  private static final long QUICK = TimeUnit.MICROSECONDS.toNanos(200);
  private static final int QUICK_STEPS = 16;
  // A pause that is over before the carrier has looked for other work achieves nothing.
  private static final int SLICES_PER_PAUSE = 200;
  private static final long LONGEST_PAUSE = TimeUnit.MICROSECONDS.toNanos(200);

  private long start = System.nanoTime();
  private long lastClockRead = start;
  private int stepOfLastRead;
  private int stepsBetweenReads = 1;

  TimeSlice(int steps) {
    stepOfLastRead = steps;
  }

  /** Returns whether the loop, which has run {@code steps} so far, must now {@link #pause}. */
  boolean isUsedUp(int steps) {
    if (steps - stepOfLastRead < stepsBetweenReads) {
      return false;
    }
    long now = System.nanoTime();
    stepOfLastRead = steps;
    stepsBetweenReads = now - lastClockRead < QUICK ? QUICK_STEPS : 1;
    lastClockRead = now;
    return now - start > LENGTH;
  }

  /** Parks briefly, and starts the next slice. */
  void pause() {
    boolean interrupted = Thread.interrupted();
    long end = lastClockRead + Math.min((lastClockRead - start) / SLICES_PER_PAUSE, LONGEST_PAUSE);
    try {
      // The first park returns at once if this thread got the baton while it was awake.
      for (long left = end - lastClockRead; left > 0; left = end - System.nanoTime()) {
        LockSupport.parkNanos(left);
      }
    } catch (StackOverflowError cannotUnmount) {
      // This stack is too deep to leave the carrier. A task with a shallower one will.
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    start = System.nanoTime();
  }
}
