package dev.loopbridge.internal.scheduler;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** A test's scheduler. Whoever wakes a loop on such a clock waits until it is idle again. */
public abstract non-sealed class SimulatedClock extends Clock {
  // Test schedulers add a delay to their time without checking for overflow.
  private static final long LONGEST_DELAY = Long.MAX_VALUE / 4;

  // StepVerifier saves up an advance that finds nothing scheduled, and counts it as past. It then
  // spends it on the next alarm, and its time goes back. This makes up for that.
  private final AtomicLong lead = new AtomicLong();

  protected abstract long schedulersTime();

  /** Runs {@code alarm} after {@code nanos}, and returns what calls it off. */
  protected abstract Runnable schedule(Runnable alarm, long nanos);

  @Override
  public final long now() {
    return plus(schedulersTime(), Duration.ofNanos(lead.get()));
  }

  @Override
  final Runnable setAlarm(long time, Runnable alarm) {
    long now = now();
    long delay = Math.max(0, Math.min(time - now, LONGEST_DELAY));
    return schedule(
        () -> {
          lead.accumulateAndGet(now + delay - schedulersTime(), Math::max);
          alarm.run();
        },
        delay);
  }
}
