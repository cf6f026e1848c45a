package dev.loopbridge.reactor;

import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.mapOrdered;
import static dev.loopbridge.Async.mapUnordered;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.withDeadline;
import static dev.loopbridge.Async.withTimeoutOrEmpty;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.turns;
import static dev.loopbridge.reactor.ReactorBridge.awaitCompletion;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.runWithin;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Coroutine;
import dev.loopbridge.TimeSource;
import dev.loopbridge.contract.Fixture;
import dev.loopbridge.contract.Journal;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** The concurrent forms and batches over a Flux, {@code runWithin} and {@code awaitCompletion}. */
class ReactorLongRunningTest extends Fixture {
  @Test
  void aFailedCallOfMapConcurrentCancelsTheFluxThatItReads() throws Exception {
    Flux<Integer> source =
        Flux.just(1).concatWith(Flux.never()).doOnCancel(() -> trace.add("gone"));

    run(() -> {
      assertThrowsSame(failure, () -> mapConcurrent(iterate(source), 2, item -> raise(failure)));
      trace.assertIs("gone");
    });
  }

  @Test
  void aCallThatOnlyBuildsAMonoIsAForgottenAwait() throws Exception {
    List<Integer> items = List.of(1);

    run(() -> {
      assertForgotten("mapConcurrent()", () -> mapConcurrent(items, 1, Mono::just));
      assertForgotten("mapOrdered()", () -> mapOrdered(items, 1, Mono::just).next());
      assertForgotten("mapUnordered()", () -> mapUnordered(items, 1, Mono::just).next());
      assertForgotten("withDeadline()", () -> withDeadline(null, Mono::just));
      assertForgotten("withTimeoutOrEmpty()", () -> withTimeoutOrEmpty(null, Mono::empty));
    });
  }

  private static void assertForgotten(String call, Executable block) {
    assertThat(assertThrows(IllegalStateException.class, block)).hasMessageContaining(call);
  }

  @Test
  void resultsAndItemsThatNobodyReadGoToTheDiscardHookOnce() {
    assertThat(discardsOf(() -> {
          try (var results = mapOrdered(iterate(Flux.range(1, 5)), 2, item -> -item)) {
            assertEquals(-1, results.next());
            turns();
          }
        }))
        .containsExactlyInAnyOrder(-2, -3, 4, 5);
  }

  @Test
  void aBatchOfAFluxComesBeforeItsErrorAndSurvivesATimeout() throws Exception {
    Sinks.Many<Integer> sink = Sinks.many().unicast().onBackpressureBuffer();

    run(TimeSource.virtual(), () -> {
      AsyncIterator<Integer> items = iterate(sink.asFlux(), 2);
      List.of(1, 2, 3).forEach(sink::tryEmitNext);
      withTimeoutOrEmpty(ofSeconds(1), () -> items.nextBatch(9, ofHours(1)));
      List.of(4, 5, 6).forEach(sink::tryEmitNext);
      sink.tryEmitError(failure);

      assertEquals(List.of(1, 2, 3, 4, 5, 6), items.nextBatch(9, ofHours(1)));
      assertThrowsSame(failure, () -> items.nextBatch(9, ofHours(1)));
    });
  }

  @Test
  void batchesThatTimeOutAddNothingToTheDemand() throws Exception {
    AtomicLong requested = new AtomicLong();
    Flux<Integer> source =
        Flux.just(1, 2, 3).concatWith(Flux.never()).doOnRequest(requested::addAndGet);

    run(TimeSource.virtual(), () -> {
      AsyncIterator<Integer> items = iterate(source, 4);
      for (int attempt = 0; attempt < 10; attempt++) {
        withTimeoutOrEmpty(ofSeconds(1), () -> items.nextBatch(9, ofHours(1)));
      }
      assertEquals(List.of(1, 2, 3), items.nextBatch(9, ofSeconds(1)));
    });

    assertEquals(3 + 4, requested.get());
  }

  @Test
  void aBatchInProgressGoesToTheIteratorsOwnHookWhenTheSubscriberCancels() {
    Journal<Integer> discarded = new Journal<>();
    Flux<Integer> source = Flux.just(1, 2).concatWith(Flux.never());

    var subscription = mono(() -> {
          AsyncIterator<Integer> items = iterate(source, discarded::add);
          traceOnceSuspended("batching");
          return items.nextBatch(9, ofHours(1));
        })
        .subscribe();
    trace.blockUntil("batching");
    subscription.dispose();

    blockUntilNoTaskIsLive();
    assertThat(discarded.entries()).containsExactlyInAnyOrder(1, 2);
  }

  @Test
  void awaitCompletionDiscardsEachItemAndThrowsAnError() {
    assertThat(discardsOf(() -> {
          awaitCompletion(Flux.empty());
          awaitCompletion(Mono.just(1));
          awaitCompletion(mono(() -> 2));
          awaitCompletion(Flux.just(3, 4).publishOn(Schedulers.single()));
          assertThrowsSame(
              failure, () -> awaitCompletion(Flux.just(5).concatWith(Mono.error(failure))));
        }))
        .containsExactly(1, 2, 3, 4, 5);
  }

  @Test
  void runWithinPutsOperatorsAroundABodyWithNoResult() throws Exception {
    run(() -> runWithin(Mono::retry, () -> {
      trace.add("attempt");
      if (trace.entries().size() < 2) {
        throw failure;
      }
    }));

    trace.assertIs("attempt", "attempt");
  }

  @Test
  void toFutureAndWithinDeclareTheNullThatTheyGiveForAnEmptySource() throws Exception {
    run(() -> {
      assertNull(toFuture(Mono.empty()).await());
      assertNull(within(body -> Mono.empty(), () -> 1));
    });

    assertThat(List.of(
            ReactorBridge.class.getMethod("toFuture", Mono.class),
            ReactorBridge.class.getMethod("within", Function.class, Coroutine.class)))
        .allMatch(method -> method.getAnnotatedReturnType().toString().contains("Nullable"));
  }

  private static List<Integer> discardsOf(Coroutine.OfVoid body) {
    Journal<Integer> discarded = new Journal<>();
    mono(body).doOnDiscard(Integer.class, discarded::add).block();
    return discarded.entries();
  }
}
