package dev.loopbridge.internal.kernel;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * A loop's time, in nanoseconds from an origin near its start. Sums saturate, so times never wrap
 * and compare as plain numbers.
 */
public sealed interface Clock {
  /** Real time. */
  Ticking SYSTEM = new Real();

  long now();

  /** Returns the time {@code delay} from now. A negative delay is zero. */
  default long after(Duration delay) {
    return plus(now(), delay.isNegative() ? Duration.ZERO : delay);
  }

  static long plus(long time, Duration duration) {
    long nanos = TimeUnit.NANOSECONDS.convert(duration);
    try {
      return Math.addExact(time, nanos);
    } catch (ArithmeticException overflow) {
      return nanos < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
  }

  /** A clock that moves by itself, and so must wake an idle loop. */
  sealed interface Ticking extends Clock {
    /** Runs {@code alarm} after {@code nanos}, and returns what calls it off. */
    Runnable schedule(Runnable alarm, long nanos);
  }

  /** A test's scheduler. Whoever wakes a loop on such a clock waits until it is idle again. */
  non-sealed interface Simulated extends Ticking {}

  /** {@link System#nanoTime}, with alarms on the timer thread. */
  final class Real implements Ticking {
    private final long origin = System.nanoTime();

    private Real() {}

    @Override
    public long now() {
      return System.nanoTime() - origin;
    }

    @Override
    public Runnable schedule(Runnable alarm, long nanos) {
      Future<?> scheduled = Threads.TIMER.schedule(alarm, nanos, TimeUnit.NANOSECONDS);
      return () -> scheduled.cancel(false);
    }
  }

  /** A clock that one loop moves to its next timer whenever it has nothing else to do. */
  final class Jumping implements Clock {
    // The baton holder writes; any thread reads.
    private volatile long now;

    @Override
    public long now() {
      return now;
    }

    void jumpTo(long time) {
      now = time;
    }
  }
}
