package dev.loopbridge.reactor;

import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.contract.Fixture;
import dev.loopbridge.contract.Steps;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** A clean-up during {@code close} awaits a builder of that loop, which another thread starts. */
class ClosingLoopTest extends Fixture {
  @Test
  void aCleanUpCanAwaitABuilderOfTheClosingLoopBehindAnAsynchronousSource() {
    EventLoop loop = EventLoop.create();
    closeWithCleanUp(loop, () -> {
      await(fromAnotherThread().flatMap(any -> mono(loop, () -> traceLater("flushed"))));
      trace.add("cleaned up");
    });
    assertFinalTrace("waiting", "flushed", "cleaned up");
  }

  @Test
  void aCachedBuilderThatACleanUpStartedEndsWithThatCleanUp() {
    EventLoop loop = EventLoop.create();
    closeWithCleanUp(loop, () -> {
      Mono<Integer> cached = mono(loop, () -> hangThenTrace("cancelled")).cache();
      assertThrows(TimeoutException.class, () -> withTimeout(Duration.ZERO, () -> await(cached)));
      Steps.turns();
      trace.add("cleaned up");
    });
    assertFinalTrace("waiting", "cleaned up", "cancelled");
  }

  @Test
  void aBuilderBehindAnOperatorCanCloseTheLoopThatAwaitsIt() {
    EventLoop loop = EventLoop.create();
    Mono<Void> closing = mono(() -> {
      loop.close();
      trace.add("close returned");
    });

    loop.createTask(() -> await(closing.hide()));

    assertFinalTrace("close returned");
  }

  private void closeWithCleanUp(EventLoop loop, Coroutine.OfVoid cleanUp) {
    loop.createTask(() -> {
      traceOnceSuspended("waiting");
      try {
        hang();
      } finally {
        cleanUp.await();
      }
    });
    trace.blockUntil("waiting");
    loop.close();
  }

  /** Returns a source that a new thread completes, once the calling task has suspended. */
  private static Mono<Integer> fromAnotherThread() {
    Sinks.One<Integer> sink = Sinks.one();
    EventLoop.current()
        .callSoon(() -> Steps.startThread(() -> sink.tryEmitValue(1).orThrow()));
    return sink.asMono();
  }
}
