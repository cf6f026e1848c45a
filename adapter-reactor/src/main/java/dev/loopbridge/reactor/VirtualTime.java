package dev.loopbridge.reactor;

import dev.loopbridge.internal.scheduler.Clock;
import dev.loopbridge.internal.scheduler.SimulatedClock;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** The time of reactor-test's scheduler, which is known by name only: it is not a dependency. */
final class VirtualTime extends SimulatedClock {
  private static final String SCHEDULER = "reactor.test.scheduler.VirtualTimeScheduler";

  private final Scheduler scheduler;

  private VirtualTime(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Returns the clock that Reactor's own time operators would use now. */
  static Clock clock() {
    Scheduler parallel = Schedulers.parallel();
    Object actual = parallel instanceof Supplier<?> cached ? cached.get() : parallel;
    for (Class<?> type = actual.getClass(); type != Object.class; type = type.getSuperclass()) {
      if (type.getName().equals(SCHEDULER)) {
        return new VirtualTime((Scheduler) actual);
      }
    }
    return Clock.system();
  }

  @Override
  protected long schedulersTime() {
    return scheduler.now(TimeUnit.NANOSECONDS);
  }

  @Override
  protected Runnable schedule(Runnable alarm, long nanos) {
    return scheduler.schedule(alarm, nanos, TimeUnit.NANOSECONDS)::dispose;
  }
}
