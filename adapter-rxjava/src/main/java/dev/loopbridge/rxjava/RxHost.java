package dev.loopbridge.rxjava;

import dev.loopbridge.internal.scheduler.Clock;
import dev.loopbridge.internal.scheduler.Library;
import dev.loopbridge.internal.scheduler.SimulatedClock;
import dev.loopbridge.internal.scheduler.ThreadLocals;
import dev.loopbridge.internal.streams.Host;
import dev.loopbridge.internal.streams.SourceSubscriber;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Environment;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import io.reactivex.rxjava3.schedulers.Schedulers;
import io.reactivex.rxjava3.schedulers.TestScheduler;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** RxJava has no Context, so a body takes what it can from the thread that subscribes. */
record RxHost(
    @Nullable Environment environment,
    @Nullable SourceSubscriber<?> awaiter,
    boolean takesThreadLocals)
    implements Host {
  static RxHost ofThisThread() {
    SourceSubscriber<?> awaiter = SourceSubscriber.pullingOnThisThread();
    Environment inherited = awaiter == null ? null : awaiter.environment();
    boolean hasAnything =
        inherited != null || (ThreadLocals.inUse() && CurrentTask.orNull() != null);
    return !hasAnything || Inheritance.isSafe(awaiter)
        ? new RxHost(inherited, awaiter, true)
        : new RxHost(null, awaiter, ThreadLocals.inUse() && Library.ALL.propagatesThreadLocals());
  }

  @Override
  public Clock clock() {
    return Schedulers.computation() instanceof TestScheduler test
        ? new TestTime(test)
        : Clock.system();
  }

  @Override
  public <T extends @Nullable Object> Callable<T> withThreadLocals(Callable<T> body) {
    return takesThreadLocals ? ThreadLocals.carry(body) : ThreadLocals.clear(body);
  }

  @Override
  public Consumer<Throwable> droppedErrors() {
    return RxJavaPlugins::onError;
  }

  /** RxJava has no Context to bring the awaiter's discard hook here, so this asks the awaiter. */
  @Override
  public void discard(Object item) {
    if (awaiter == null || !awaiter.takeDiscarded(item)) {
      Host.super.discard(item);
    }
  }

  @Override
  public Throwable asSignal(Throwable thrown) {
    return thrown;
  }

  private static final class TestTime extends SimulatedClock {
    private final TestScheduler scheduler;

    TestTime(TestScheduler scheduler) {
      this.scheduler = scheduler;
    }

    @Override
    protected long schedulersTime() {
      return scheduler.now(TimeUnit.NANOSECONDS);
    }

    @Override
    protected Runnable schedule(Runnable alarm, long nanos) {
      return scheduler.scheduleDirect(alarm, nanos, TimeUnit.NANOSECONDS)::dispose;
    }
  }
}
