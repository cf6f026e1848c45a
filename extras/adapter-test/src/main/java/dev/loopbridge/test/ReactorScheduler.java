package dev.loopbridge.test;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.Exceptions;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * A Reactor scheduler that follows the current {@link Timeline}. Between checks it is a real one,
 * because a class that is first used in a check may keep it in a static field.
 */
final class ReactorScheduler implements Scheduler {
  private final Supplier<Scheduler> maker;

  @GuardedBy("this")
  private @Nullable Scheduler real;

  ReactorScheduler(Supplier<Scheduler> maker) {
    this.maker = maker;
  }

  @Override
  public Disposable schedule(Runnable task) {
    Timeline timeline = Timeline.current();
    return timeline == null ? real().schedule(task) : new VirtualWorker(timeline).schedule(task);
  }

  @Override
  public Disposable schedule(Runnable task, long delay, TimeUnit unit) {
    Timeline timeline = Timeline.current();
    return timeline == null
        ? real().schedule(task, delay, unit)
        : new VirtualWorker(timeline).schedule(task, delay, unit);
  }

  @Override
  public Disposable schedulePeriodically(Runnable task, long delay, long period, TimeUnit unit) {
    Timeline timeline = Timeline.current();
    return timeline == null
        ? real().schedulePeriodically(task, delay, period, unit)
        : new VirtualWorker(timeline).schedulePeriodically(task, delay, period, unit);
  }

  @Override
  public Worker createWorker() {
    Timeline timeline = Timeline.current();
    return timeline == null ? real().createWorker() : new VirtualWorker(timeline);
  }

  @Override
  public long now(TimeUnit unit) {
    Timeline timeline = Timeline.current();
    return timeline == null ? real().now(unit) : unit.convert(timeline.now(), NANOSECONDS);
  }

  @Override
  public synchronized void dispose() {
    if (real != null) {
      real.dispose();
      real = null;
    }
  }

  private synchronized Scheduler real() {
    if (real == null) {
      real = maker.get();
      real.init();
    }
    return real;
  }

  private static final class VirtualWorker implements Worker {
    private static final long ONCE = -1;

    private final Timeline timeline;
    private final Composite jobs = Disposables.composite();

    VirtualWorker(Timeline timeline) {
      this.timeline = timeline;
    }

    @Override
    public Disposable schedule(Runnable task) {
      return start(task, 0, ONCE);
    }

    @Override
    public Disposable schedule(Runnable task, long delay, TimeUnit unit) {
      return start(task, unit.toNanos(delay), ONCE);
    }

    @Override
    public Disposable schedulePeriodically(Runnable task, long delay, long period, TimeUnit unit) {
      return start(task, unit.toNanos(delay), Math.max(0, unit.toNanos(period)));
    }

    @Override
    public void dispose() {
      jobs.dispose();
    }

    @Override
    public boolean isDisposed() {
      return jobs.isDisposed();
    }

    private Disposable start(Runnable task, long delay, long period) {
      Swap job = Disposables.swap();
      if (!jobs.add(job)) {
        throw Exceptions.failWithRejected();
      }
      queue(job, Schedulers.onSchedule(task), delay, period);
      return job;
    }

    private void queue(Swap job, Runnable task, long delay, long period) {
      Runnable turn = () -> {
        if (period == ONCE) {
          jobs.remove(job);
        } else {
          queue(job, task, period, period);
        }
        task.run();
      };
      job.replace(timeline.schedule(turn, delay)::run);
    }
  }
}
