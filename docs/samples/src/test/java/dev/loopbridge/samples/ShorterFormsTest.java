package dev.loopbridge.samples;

import static dev.loopbridge.Async.forEachConcurrent;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitOptional;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.reactor.ReactorBridge.using;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The differences that migration.md names between an operator and a straight-line form. */
class ShorterFormsTest extends ScriptedCalls {
  @Test
  void awaitSingleFailsWhereFlatMapCompletesEmpty() {
    script(Ending.EMPTY, 0, Ending.VALUE, 0);

    assertTimeline(
        () -> mono(() -> await(load(awaitSingle(a)))),
        "0 error NoSuchElementException",
        "0 start a");
  }

  @Test
  void zipOfFuturesWaitsForBothAndGivesTheCombinerANull() {
    script(Ending.VALUE, 2, Ending.EMPTY, 1);

    assertTimeline(
        () -> mono(() -> zip(toFuture(a), toFuture(b), (x, y) -> x + y)),
        "0 start a",
        "0 start b",
        "2000 complete",
        "2000 next anull");
  }

  @Test
  void raceOfFuturesSubscribesToBothThoughTheFirstIsReady() {
    script(Ending.VALUE, 0, Ending.VALUE, 1);

    assertTimeline(
        () -> mono(() -> race(toFuture(a), toFuture(b))),
        "0 cancel b",
        "0 complete",
        "0 next a",
        "0 start a",
        "0 start b");
  }

  @Test
  void usingDiffersFromUsingWhenOnlyForAnEmptyResourceOrACancelledAcquire() {
    Supplier<Publisher<?>> form = () -> mono(() -> using(a, x -> await(load(x)), this::close));
    forEachScenario(() -> Mono.usingWhen(a.single(), this::load, this::close), timeline -> {
      if (timeline.stream().noneMatch(event -> event.endsWith("cancel a"))) {
        assertEquals(timeline, timelineOf(form), this::describeScenario);
      } else {
        assertThat(timelineOf(form))
            .noneMatch(event -> event.contains("cancel a") || event.contains("load"));
      }
    });
  }

  @Test
  void mapConcurrentKeepsANullForAnEmptyResult() {
    script(Ending.EMPTY, 0, Ending.VALUE, 0);

    assertThat(timelineOf(() -> mono(() -> mapConcurrent(keys, 2, x -> await(load(x))))))
        .contains("0 next [null, load l, load m]");
  }

  @Test
  void forEachReadsAheadAndFinishesItsCallWhenTheSourceFails() {
    script(Ending.ERROR, 2, Ending.VALUE, 3);

    assertTimeline(
        () -> flux(out -> forEach(items, x -> awaitOptional(load(x)).ifPresent(out::emit))),
        "0 start load x",
        "100 start a",
        "3000 error IOException",
        "3000 next load x");
  }

  @Test
  void iterateReadsAReadySourceBeforeTheFirstCallStarts() {
    script(Ending.VALUE, 0, Ending.ERROR, 0);
    Flux<String> ready = Flux.just("x").concatWith(a);

    assertThat(timelineOf(() -> ready.flatMap(this::load))).doesNotContain("0 start a");
    assertThat(timelineOf(() ->
            mono(() -> forEachConcurrent(iterate(ready), 256, x -> await(load(x))))))
        .contains("0 start a");
  }

  @Test
  void aChainThatStaysReactiveCanCallBodiesAndBeReadByOne() {
    script(Ending.VALUE, 2, Ending.VALUE, 3);
    Flux<String> queries = items;

    assertThat(timelineOf(() -> flux(out -> {
          // sample: stay-reactive
          Flux<List<String>> batches = queries
              .switchMap(query -> mono(() -> await(load(query))))
              .bufferTimeout(100, ofSeconds(1), true);
          forEach(batches, out::emit);
          // end sample
        })))
        .contains("2100 cancel load x", "5170 next [load a]");
  }

  private void assertTimeline(Supplier<Publisher<?>> form, String... expected) {
    assertThat(timelineOf(form)).containsExactly(expected);
  }
}
