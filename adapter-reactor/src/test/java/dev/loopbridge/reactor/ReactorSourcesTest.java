package dev.loopbridge.reactor;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.contract.Steps.raiseLater;
import static dev.loopbridge.contract.Trait.FIRST;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Coroutine;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.OnEach;
import dev.loopbridge.contract.Probe;
import dev.loopbridge.contract.Source;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.contract.Timing;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

/** The bridge beside Reactor's own operators, schedulers and test tools. */
class ReactorSourcesTest extends BridgeFixture {
  ReactorSourcesTest() {
    super(new ReactorForms());
  }

  @OnEach(without = FIRST)
  void awaitingUsingWhenRunsItsCompleteHandlerOnceAndItsCancelHandlerNever(
      AwaitForm form, Timing timing) {
    inSubscription(() -> {
      Flux<Integer> transaction = Flux.usingWhen(
          Mono.just("connection"),
          connection -> timing.apply(Source.of(1)),
          connection -> Mono.delay(ofMillis(1)).doOnNext(tick -> trace.add("commit")),
          (connection, error) -> Mono.fromRunnable(() -> trace.add("rollback")),
          connection -> Mono.fromRunnable(() -> trace.add("cancel")));
      assertEquals(carried(form, 1), form.await(transaction));
      trace.add("returned");
    });

    assertFinalTrace("commit", "returned");
  }

  @OnEach
  void aSinkMayKeepEmittingWhileItsConsumerIsCancelled(AwaitForm form) {
    Sinks.Many<Integer> sink = Sinks.many().multicast().directBestEffort();
    Probe probe = launch(() -> {
      traceOnceSuspended("waiting");
      form.await(sink.asFlux());
    });
    trace.blockUntil("waiting");

    probe.cancel();

    assertEquals(Sinks.EmitResult.FAIL_ZERO_SUBSCRIBER, sink.tryEmitNext(1));
  }

  @OnEach
  void suspendingInTheLambdaOfASynchronousOperatorIsRefused(AwaitForm form) {
    List<Mono<Integer>> suspending = List.of(
        Mono.just(1).doOnNext(i -> sleep(Duration.ZERO)),
        Mono.fromCallable(() -> await(Mono.just(1))),
        Mono.fromSupplier(() -> traceLater("slept")),
        Mono.fromRunnable(Steps::turns));

    inSubscription(() -> {
      for (Mono<Integer> source : suspending) {
        assertThrows(IllegalStateException.class, () -> form.await(source));
      }
    });
  }

  @Test
  void aBuilderInAnOperatorsLambdaMaySuspend() {
    Mono<Integer> chain = Mono.just(1).flatMap(i -> mono(() -> i + traceLater("slept")));

    inSubscription(() -> assertEquals(1 + RESULT, await(chain)));
  }

  @Test
  void runIsRefusedOnANonBlockingThread() {
    Mono<Integer> blocking =
        Mono.fromCallable(() -> run(() -> traceLater("ran"))).subscribeOn(Schedulers.parallel());

    Throwable refusal =
        assertInstanceOf(IllegalStateException.class, subscribe(blocking).failure());

    assertTrue(refusal.getMessage().contains("mono("), refusal::getMessage);
    assertFinalTrace("onError");
  }

  @Test
  void runIsAllowedOnAThreadThatMayBlock() {
    Mono<Integer> blocking =
        Mono.fromCallable(() -> run(() -> RESULT)).subscribeOn(Schedulers.boundedElastic());

    assertEquals(RESULT, blocking.block());
  }

  @Test
  void aBodyWithoutAResultCompletesEmpty() {
    StepVerifier.create(mono(Steps::turns)).expectComplete().verify(Steps.PATIENCE);
  }

  @Test
  void aFallbackRunsWithTheInterruptFlagClear() {
    Mono<Boolean> interrupted = mono(() -> raiseLater(failure) > 0)
        .onErrorResume(error -> Mono.just(Thread.currentThread().isInterrupted()));

    assertEquals(false, interrupted.block());
  }

  @Test
  void twoSleepsOfAnHourPassUnderStepVerifierAThousandTimes() {
    Mono<Integer> sleepy = mono(() -> {
      sleep(ofHours(1));
      sleep(ofHours(1));
      return RESULT;
    });
    for (int round = 0; round < 1_000; round++) {
      StepVerifier.withVirtualTime(() -> sleepy)
          .thenAwait(ofHours(2))
          .expectNext(RESULT)
          .expectComplete()
          .verify(Steps.PATIENCE);
    }
  }

  @Test
  void operatorsThatSubscribeFromAnotherBodysSignalKeepVirtualTime() {
    Mono<Integer> hour = mono(() -> {
      sleep(ofHours(1));
      return toThread(() -> 1);
    });
    Mono<Integer> fourHours =
        Flux.range(0, 3).flatMap(i -> hour.then(hour)).repeat(1).reduce(Integer::sum);

    StepVerifier.withVirtualTime(() -> fourHours.elapsed().map(timed -> timed.getT1()))
        .thenAwait(ofDays(1))
        .expectNext(ofHours(4).toMillis())
        .expectComplete()
        .verify(Steps.PATIENCE);
  }

  @Test
  void stepVerifierSeesEachItemOfAFluxAtItsVirtualTime() {
    Flux<Integer> hourly = flux(out -> {
      for (int hour = 1; hour <= 2; hour++) {
        sleep(ofHours(1));
        out.emit(hour);
      }
    });

    StepVerifier.withVirtualTime(() -> hourly)
        .expectSubscription()
        .expectNoEvent(ofHours(1))
        .expectNext(1)
        .expectNoEvent(ofHours(1))
        .expectNext(2)
        .expectComplete()
        .verify(Steps.PATIENCE);
  }

  @Test
  void toFluxTakesWorkOfASubtype() {
    List<Coroutine<Integer>> work = List.of(() -> 1);
    Flux<Number> asTheyCome = ReactorBridge.toFlux(work);
    Flux<Number> inOrder = ReactorBridge.toFluxInOrder(work);

    assertEquals(List.of(1, 1), asTheyCome.concatWith(inOrder).collectList().block());
  }
}
