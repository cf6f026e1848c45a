package dev.loopbridge.internal.scheduler;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The time of a test's scheduler, which the test advances. Whoever wakes a loop on it waits until that is idle. */
public abstract non-sealed class SimulatedClock extends Clock {
  // Test schedulers add a delay to their time without checking for overflow.
  private static final long LONGEST_DELAY = Long.MAX_VALUE / 4;

  // StepVerifier saves up an advance that finds nothing scheduled, and replays it at the next
  // alarm. Its time then jumps back. This adds up those jumps, so that our time only goes forward.
  private final AtomicLong lead = new AtomicLong();
  // The first alarm uses up all of that advance. This keeps what it did not need for the timers
  // that follow straight on, as the timers of a chain would have had it.
  private final AtomicLong unspent = new AtomicLong();
  private final AtomicInteger busy = new AtomicInteger();

  protected abstract long schedulersTime();

  /** Runs {@code alarm} after {@code nanos}, and returns what calls it off. */
  protected abstract Runnable schedule(Runnable alarm, long nanos);

  @Override
  public final long now() {
    return plus(schedulersTime(), Duration.ofNanos(lead.get() - unspent.get()));
  }

  @Override
  final Runnable setAlarm(long time, Runnable alarm) {
    long wanted = Math.max(0, time - now());
    if (unspent.getAndUpdate(left -> Math.max(0, left - wanted)) >= Math.max(1, wanted)) {
      alarm.run();
      return () -> {};
    }
    long now = now();
    long delay = Math.max(0, Math.min(time - now, LONGEST_DELAY));
    Thread setter = Thread.currentThread();
    AtomicBoolean rangAtOnce = new AtomicBoolean();
    Runnable callOff = schedule(
        () -> {
          lead.accumulateAndGet(now + delay - schedulersTime(), Math::max);
          rangAtOnce.set(Thread.currentThread() == setter);
          alarm.run();
        },
        delay);
    if (rangAtOnce.get()) {
      unspent.addAndGet(Math.max(0, now() - now - delay));
    }
    return callOff;
  }

  /** Returns whether no loop on this clock is running, or has a blocking call under way. */
  public final boolean isIdle() {
    return busy.get() == 0;
  }

  @Override
  final void onBusy() {
    busy.incrementAndGet();
  }

  @Override
  final void onIdle() {
    if (busy.decrementAndGet() == 0) {
      unspent.set(0);
    }
  }
}
