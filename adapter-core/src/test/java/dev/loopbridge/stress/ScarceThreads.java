package dev.loopbridge.stress;

import dev.loopbridge.EventLoop;
import dev.loopbridge.internal.kernel.Clock;
import dev.loopbridge.internal.kernel.Loop;
import dev.loopbridge.internal.kernel.Place;
import dev.loopbridge.internal.kernel.Threads;
import dev.loopbridge.internal.streams.Internals;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;

/** Makes threads that, on request, fail to start as they do when the system has none left. */
final class ScarceThreads implements ThreadFactory {
  final Error refusal = new OutOfMemoryError("unable to create native thread");

  private volatile boolean exhausted;

  EventLoop newLoop() {
    CompletableFuture<EventLoop> handle = new CompletableFuture<>();
    new Loop(Internals.MODEL, Clock.SYSTEM, this, null)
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
