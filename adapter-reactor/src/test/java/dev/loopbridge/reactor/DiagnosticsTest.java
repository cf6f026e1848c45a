package dev.loopbridge.reactor;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.dumpTasks;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toMono;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.EventLoop;
import dev.loopbridge.Output;
import dev.loopbridge.Task;
import dev.loopbridge.behaviour.LibraryLog;
import dev.loopbridge.contract.Fixture;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Level;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** What the library tells a user whose coroutine is stuck, has failed or is misplaced. */
class DiagnosticsTest extends Fixture {
  @Test
  void aBlockingWaitForWorkOfTheSameLoopIsLoggedWithItsStack() throws Exception {
    LibraryLog warnings = closeAfterTest(LibraryLog.at(Level.WARNING));
    Sinks.One<Integer> rescue = Sinks.one();
    CompletableFuture<Integer> request = mono(() -> {
          Task<Integer> price = createTask(() -> 1);
          return legacyLookUp(toMono(price).or(rescue.asMono()));
        })
        .toFuture();

    String warning = warnings.blockUntilMessageWith("has held its event loop");
    rescue.tryEmitValue(0).orThrow();

    assertThat(warning)
        .contains("await instead of calling block()")
        .containsSubsequence("CompletableFuture.join(", "DiagnosticsTest.legacyLookUp(");
    assertEquals(0, request.get());
    assertThat(warnings.messagesWith("has held its event loop")).hasSize(1);
  }

  @Test
  void aDumpShowsTheSubscriptionsTasksAndWhereTheyAwait() {
    Disposable request = mono(() -> {
          createTask("price", () -> {
            traceOnceSuspended("waiting");
            return lookUp(Mono.never());
          });
        })
        .subscribe();
    trace.blockUntil("waiting");

    String dump = dumpTasks();
    request.dispose();

    assertThat(dump)
        .containsSubsequence(
            "(owner: a subscription) has ended, and waits for its work",
            "\"price\"",
            "awaits ",
            "DiagnosticsTest.lookUp(");
  }

  @Test
  void aFailureFromAnotherThreadShowsTheAwaitingCodeOnce() {
    Mono<Integer> failing = Mono.<Integer>error(failure).publishOn(Schedulers.parallel());

    assertThrowsSame(failure, () -> run(() -> lookUp(failing)));
    assertThrowsSame(failure, () -> run(() -> await(failing)));

    assertThat(failure.getSuppressed())
        .singleElement()
        .satisfies(site -> assertThat(site)
            .hasMessage("awaited here")
            .hasStackTraceContaining("DiagnosticsTest.lookUp("));
  }

  @Test
  void suspendingInAnOperatorsLambdaSaysWhatToWriteInstead() {
    Mono<Integer> suspending = Mono.just(1).doOnNext(item -> sleep(Duration.ZERO));

    for (Mono<Integer> source :
        List.of(suspending, suspending.subscribeOn(Schedulers.parallel()))) {
      assertThatThrownBy(() -> run(() -> await(source)))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContainingAll(
              "sleep()", "operator's lambda", "return mono(() -> ...) from flatMap");
    }
  }

  @Test
  void runUntilCompleteOnANonBlockingThreadSaysWhatToWriteInstead() {
    EventLoop loop = closeAfterTest(EventLoop.create());
    Mono<Integer> blocking = Mono.fromCallable(() -> loop.runUntilComplete(() -> RESULT));

    assertThatThrownBy(blocking.subscribeOn(Schedulers.parallel())::block)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("runUntilComplete()", "parallel-", "Return mono(() -> ...)");
  }

  @Test
  void emitAfterTheSubscriptionEndedSaysWhatToWriteInstead() throws Exception {
    EventLoop loop = closeAfterTest(EventLoop.create());
    AtomicReference<Output<Integer>> leaked = new AtomicReference<>();
    ReactorBridge.<Integer>flux(loop, leaked::set).blockLast();

    Task<Void> late = loop.createTask(() -> leaked.get().emit(1));

    assertThatThrownBy(() -> loop.runUntilComplete(late))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("emit()", "Emit from the body");
  }

  private static Integer lookUp(Mono<Integer> source) throws Exception {
    return await(source);
  }

  private static Integer legacyLookUp(Mono<Integer> source) {
    return source.toFuture().join();
  }
}
