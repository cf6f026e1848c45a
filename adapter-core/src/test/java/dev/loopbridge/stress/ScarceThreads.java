package dev.loopbridge.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.EventLoop;
import dev.loopbridge.internal.scheduler.Clock;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.scheduler.ThreadKind;
import dev.loopbridge.internal.task.Loop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** Threads that, on request, fail to start as they do when the system has none left. */
final class ScarceThreads implements Executor {
  final Error refusal = new OutOfMemoryError("unable to create native thread");

  private volatile boolean exhausted;

  EventLoop newLoop() {

    CompletableFuture<EventLoop> handle = new CompletableFuture<>();
    new Loop(Clock.system(), this, null)
        .submit(RunOn.CALLBACK_THREAD, () -> handle.complete(EventLoop.current()));
    return handle.join();
  }

  void exhaust() {
    exhausted = true;
  }

  void restore() {
    exhausted = false;
  }

  void assertIsTheFailureOfATask(Throwable failure) {
    assertThat(failure)
        .isInstanceOf(RejectedExecutionException.class)
        .hasMessageContaining("loopbridge.threads")
        .cause()
        .isSameAs(refusal);
  }

  @Override
  public void execute(Runnable body) {
    if (exhausted) {
      throw refusal;
    }
    ThreadKind.chosen().execute(body);
  }
}
