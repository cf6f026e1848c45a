package dev.loopbridge.rxjava;

import dev.loopbridge.internal.kernel.Clock;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.streams.Environment;
import dev.loopbridge.internal.streams.Host;
import dev.loopbridge.internal.streams.Internals;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import io.reactivex.rxjava3.schedulers.Schedulers;
import io.reactivex.rxjava3.schedulers.TestScheduler;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** RxJava has no Context, so a body takes what it can from the thread that subscribes. */
enum RxHost implements Host {
  INSTANCE;

  @Override
  public @Nullable Environment environment() {
    Fiber<?> fiber = Fiber.current();
    return fiber != null && fiber.pulling ? Environment.of(fiber) : null;
  }

  @Override
  public Clock clock() {
    return Schedulers.computation() instanceof TestScheduler test
        ? new TestTime(test)
        : Clock.SYSTEM;
  }

  @Override
  public <T extends @Nullable Object> Callable<T> withThreadLocals(Callable<T> body) {
    return Internals.MODEL.carryThreadLocals(body);
  }

  @Override
  public void onDropped(Throwable error) {
    RxJavaPlugins.onError(error);
  }

  private record TestTime(TestScheduler scheduler) implements Clock.Simulated {
    @Override
    public long now() {
      return scheduler.now(TimeUnit.NANOSECONDS);
    }

    @Override
    public Runnable schedule(Runnable alarm, long nanos) {
      return scheduler.scheduleDirect(alarm, nanos, TimeUnit.NANOSECONDS)::dispose;
    }
  }
}
