package dev.loopbridge.test;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.disposables.CompositeDisposable;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.disposables.SerialDisposable;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import java.util.concurrent.TimeUnit;

/** As {@link ReactorScheduler}, for RxJava. */
final class RxScheduler extends Scheduler {
  private final Scheduler real;

  RxScheduler(Scheduler real) {
    this.real = real;
  }

  @Override
  public Worker createWorker() {
    Timeline timeline = Timeline.current();
    return timeline == null ? real.createWorker() : new VirtualWorker(timeline);
  }

  @Override
  public long now(TimeUnit unit) {
    Timeline timeline = Timeline.current();
    return timeline == null ? real.now(unit) : unit.convert(timeline.now(), NANOSECONDS);
  }

  private static final class VirtualWorker extends Worker {
    private final Timeline timeline;
    private final CompositeDisposable jobs = new CompositeDisposable();

    VirtualWorker(Timeline timeline) {
      this.timeline = timeline;
    }

    @Override
    public Disposable schedule(Runnable task, long delay, TimeUnit unit) {
      SerialDisposable job = new SerialDisposable();
      if (jobs.add(job)) {
        Runnable decorated = RxJavaPlugins.onSchedule(task);
        Runnable turn = () -> {
          jobs.delete(job);
          decorated.run();
        };
        job.replace(Disposable.fromRunnable(timeline.schedule(turn, unit.toNanos(delay))));
      }
      return job;
    }

    @Override
    public long now(TimeUnit unit) {
      return unit.convert(timeline.now(), NANOSECONDS);
    }

    @Override
    public void dispose() {
      jobs.dispose();
    }

    @Override
    public boolean isDisposed() {
      return jobs.isDisposed();
    }
  }
}
