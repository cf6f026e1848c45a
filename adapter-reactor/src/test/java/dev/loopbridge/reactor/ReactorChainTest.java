package dev.loopbridge.reactor;

import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.startThread;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitLast;
import static dev.loopbridge.reactor.ReactorBridge.awaitList;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.TimeSource;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.contract.OnEach;
import dev.loopbridge.contract.Probe;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.migration.ScopedValues;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;
import reactor.util.context.Context;

/** Cases in which a body must give what a chain of Reactor's operators gave. */
class ReactorChainTest extends BridgeFixture {
  private static final ThreadLocal<String> UNREGISTERED = new ThreadLocal<>();

  ReactorChainTest() {
    super(new ReactorForms());
  }

  @Test
  void withinRunsEachAttemptOnItsCallersThreadAndLoop() throws Exception {
    run(() -> {
      EventLoop loop = EventLoop.current();
      UNREGISTERED.set("mine");
      try {
        within(m -> m.subscribeOn(Schedulers.single()).retry(1), () -> {
          assertSame(loop, EventLoop.current());
          trace.add(UNREGISTERED.get());
          return trace.entries().size() == 1 ? raise(failure) : RESULT;
        });
      } finally {
        UNREGISTERED.remove();
      }
    });

    trace.assertIs("mine", "mine");
  }

  @Test
  @EnabledForJreRange(minVersion = 25)
  void aScopedValueReachesTheBlockOfWithin() throws Exception {
    ScopedValues user = new ScopedValues();

    assertEquals("ada", run(() -> user.where("ada", () -> within(Mono::hide, user::get))));
  }

  @Test
  void withinEndsAfterTheCleanUpOfABuilderBehindOperators() throws Exception {
    Sinks.Empty<Void> started = Sinks.empty();
    Mono<Integer> slow = mono(() -> {
      EventLoop.current().callSoon(started::tryEmitEmpty);
      return hangThenTrace("cleaned up");
    });

    run(() -> {
      assertNull(within(m -> m.takeUntilOther(started.asMono()), () -> await(slow.hide())));
      trace.add("within ended");
    });

    trace.assertIs("cleaned up", "within ended");
  }

  @Test
  void aTimeoutWaitsForABuilderWhoseContextWasReplaced() throws Exception {
    Mono<Integer> slow = mono(() -> {
          try {
            return hang();
          } finally {
            sleep(ofSeconds(1));
            trace.add("cleaned up");
          }
        })
        .contextWrite(outer -> Context.empty());

    run(TimeSource.virtual(), () -> {
      assertThrows(TimeoutException.class, () -> withTimeout(ofHours(1), () -> await(slow)));
      trace.add("timeout");
    });

    trace.assertIs("cleaned up", "timeout");
  }

  @Test
  void aBuilderThatIsSubscribedToOnAnotherThreadIsStillPartOfTheAwait() throws Exception {
    Gate started = new Gate();
    Mono<Integer> slow = mono(() -> {
      started.open();
      return hangThenTrace("cleaned up");
    });

    run(() -> {
      assertThrowsSame(
          failure,
          () -> scope(() -> {
            toFuture(slow.subscribeOn(Schedulers.single()));
            started.suspend();
            return raise(failure);
          }));
      trace.add("scope ended");
    });

    trace.assertIs("cleaned up", "scope ended");
  }

  @Test
  void withinRefusesABlockThatOnlyBuildsAMono() {
    Coroutine<Mono<Integer>> forgetful = () -> Mono.just(1);

    Exception refusal =
        assertThrows(IllegalStateException.class, () -> run(() -> within(m -> m, forgetful)));

    assertTrue(refusal.getMessage().startsWith("The block given to within() returned a Mono"));
  }

  @Test
  void awaitListAndAwaitLastGetAllOfASourceThatCannotBeSlowed() {
    Sinks.Many<Integer> hot = Sinks.many().multicast().directBestEffort();
    var list = mono(() -> awaitList(hot.asFlux())).toFuture();
    var last = mono(() -> awaitLast(hot.asFlux())).toFuture();

    IntStream.range(0, 1_000).forEach(hot::tryEmitNext);
    hot.tryEmitComplete();

    assertEquals(IntStream.range(0, 1_000).boxed().toList(), list.join());
    assertEquals(999, last.join());
  }

  @Test
  void iteratingOverWindowsOrGroupsGivesEveryItem() throws Exception {
    Flux<Integer> six = Flux.range(0, 6);
    Journal<List<Integer>> parts = new Journal<>();

    run(() -> {
      forEach(six.window(3), window -> parts.add(awaitList(window)));
      forEach(six.groupBy(i -> i % 2), group -> parts.add(awaitList(group)));
    });

    parts.assertIs(List.of(0, 1, 2), List.of(3, 4, 5), List.of(0, 2, 4), List.of(1, 3, 5));
  }

  @OnEach
  void aPropagatedExceptionIsUnwrappedAsByMap(BuilderForm builder) {
    Probe probe = subscribe(builder.of(() -> raise(Exceptions.propagate(failure))));

    assertSame(failure, probe.failure());
  }

  @OnEach
  void whatABodyThrowsPassesThroughTheOperatorErrorHookAsFromMap(BuilderForm builder) {
    Hooks.onOperatorError((error, item) -> error == failure ? otherFailure : error);
    afterTest(Hooks::resetOnOperatorError);

    assertSame(otherFailure, subscribe(builder.of(() -> raise(failure))).failure());
  }

  @OnEach
  void theOperatorErrorHookGetsAPropagatedExceptionUnwrappedAsFromMap(BuilderForm builder) {
    Journal<Throwable> hooked = new Journal<>();
    Hooks.onOperatorError((error, item) -> {
      hooked.add(error);
      return error;
    });
    afterTest(Hooks::resetOnOperatorError);
    Mono<Integer> chain = Mono.just(1).hide().map(item -> {
      throw Exceptions.propagate(failure);
    });

    assertSame(failure, subscribe(chain).failure());
    assertSame(
        failure,
        subscribe(builder.of(() -> raise(Exceptions.propagate(failure)))).failure());
    assertThat(hooked.entries()).containsOnly(failure);
  }

  @Test
  void aPropagatedExceptionOfAnAwaitedBuilderIsUnwrappedToo() {
    Mono<Integer> failing = mono(() -> raise(Exceptions.propagate(failure)));

    assertThrowsSame(failure, () -> run(() -> await(failing)));
  }

  @OnEach
  void aCompositeErrorKeepsItsMembersThroughAnAwait(AwaitForm form) {
    Flux<Integer> failing =
        Flux.<Integer>error(Exceptions.multiple(failure, otherFailure)).hide();

    Throwable error = launch(() -> form.await(failing)).failure();

    assertEquals(List.of(failure, otherFailure), Exceptions.unwrapMultiple(error));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void sleepsAfterARealAsynchronousCallEndUnderThenAwaitAsDelaysDo(int hours) {
    passesThenAwait(hours, call -> {
      Mono<Integer> chain = call;
      for (int i = 0; i < hours; i++) {
        chain = chain.delayElement(ofHours(1));
      }
      return chain;
    });
    passesThenAwait(
        hours,
        call -> mono(() -> {
          Integer answer = await(call);
          for (int i = 0; i < hours; i++) {
            sleep(ofHours(1));
          }
          return answer;
        }));
  }

  @Test
  void whatIsLeftOfThenAwaitDoesNotTimeOutALaterRealCall() {
    passesThenAwait(
        2,
        call -> mono(() -> {
          await(call);
          sleep(ofHours(1));
          await(onceParked());
          return withTimeout(ofMinutes(1), () -> await(onceParked()));
        }));
  }

  /** Completes from another thread, once the calling task's thread has parked. */
  private static Mono<Integer> onceParked() {
    Thread task = Thread.currentThread();
    return Mono.create(sink -> startThread(() -> {
      eventually(() -> task.getState() == Thread.State.WAITING, () -> "The task never parked");
      sink.success(RESULT);
    }));
  }

  private static void passesThenAwait(int hours, UnaryOperator<Mono<Integer>> method) {
    CompletableFuture<Integer> call = new CompletableFuture<>();
    StepVerifier.withVirtualTime(() -> method.apply(Mono.fromFuture(call)))
        .thenAwait(ofHours(hours))
        .then(() -> startThread(() -> call.complete(RESULT)))
        .expectNext(RESULT)
        .expectComplete()
        .verify(Steps.PATIENCE);
  }
}
