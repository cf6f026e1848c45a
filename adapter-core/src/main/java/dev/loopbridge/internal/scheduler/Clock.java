package dev.loopbridge.internal.scheduler;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * A loop's time, in nanoseconds from an origin near its start. Sums saturate, so times never wrap
 * and compare as plain numbers.
 */
public abstract sealed class Clock permits Clock.Real, JumpingClock, SimulatedClock {
  /** Real time, unless a migration check stands in for it. */
  public static Clock system() {
    Clock standIn = CheckClock.inForce();
    return standIn != null ? standIn : Real.INSTANCE;
  }

  public abstract long now();

  public final boolean isReal() {
    return this instanceof Real;
  }

  /** Returns the time {@code delay} from now. A negative delay is zero. */
  public final long after(Duration delay) {
    return plus(now(), delay.isNegative() ? Duration.ZERO : delay);
  }

  public static long plus(long time, Duration duration) {
    long nanos = TimeUnit.NANOSECONDS.convert(duration);
    try {
      return Math.addExact(time, nanos);
    } catch (ArithmeticException overflow) {
      return nanos < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
  }

  /** Has {@code alarm} run at {@code time} or a little earlier, and returns what calls it off. */
  abstract Runnable setAlarm(long time, Runnable alarm);

  /** Throws if an alarm that is set now might never ring. */
  void requireAlarms() {}

  /** Told when a loop on this clock wakes, or begins a blocking call. */
  void onBusy() {}

  void onIdle() {}

  /** For a loop that has nothing to do until {@code time}: moves there if it can, and says so. */
  boolean jumpTo(long time) {
    return false;
  }

  /** {@link System#nanoTime}, with alarms on the timer thread. */
  static final class Real extends Clock {
    private static final Real INSTANCE = new Real();

    private final long origin = System.nanoTime();

    @Override
    public long now() {
      return System.nanoTime() - origin;
    }

    @Override
    Runnable setAlarm(long time, Runnable alarm) {
      return TimerThread.schedule(alarm, time - now());
    }

    @Override
    void requireAlarms() {
      TimerThread.require();
    }
  }
}
