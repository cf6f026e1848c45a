package dev.loopbridge.stress;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.EventLoop;
import dev.loopbridge.TimeSource;
import dev.loopbridge.internal.scheduler.Clock;
import dev.loopbridge.internal.scheduler.Place;
import dev.loopbridge.internal.scheduler.Threads;
import dev.loopbridge.internal.task.Loop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;

/** Makes threads that, on request, fail to start as they do when the system has none left. */
final class ScarceThreads implements ThreadFactory {
  final Error refusal = new OutOfMemoryError("unable to create native thread");

  private volatile boolean exhausted;

  EventLoop newLoop() {
    requireNonNull(TimeSource.system()); // Has the public package install its types.
    CompletableFuture<EventLoop> handle = new CompletableFuture<>();
    new Loop(Clock.system(), this, null)
        .submit(Place.CALLBACK_THREAD, () -> handle.complete(EventLoop.current()));
    return handle.join();
  }

  void exhaust() {
    exhausted = true;
  }

  void restore() {
    exhausted = false;
  }

  @Override
  public Thread newThread(Runnable body) {
    if (!exhausted) {
      return Threads.FACTORY.newThread(body);
    }
    return new Thread(body) {
      @Override
      public synchronized void start() {
        throw refusal;
      }
    };
  }
}
