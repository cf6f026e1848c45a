package dev.loopbridge.samples;

import static dev.loopbridge.Async.await;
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
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.test.MigrationCheck;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The differences that migration.md names between an operator and a straight-line form. */
class ShorterFormsTest extends ReactorTableFixture {
  @Test
  void awaitSingleFailsWhereFlatMapCompletesEmpty() {
    assertDifferences(
        check(() -> a.flatMap(this::load), () -> mono(() -> await(load(awaitSingle(a))))),
        "When a is empty, the chain completes empty, but the body fails with NoSuchElementException.");
  }

  @Test
  void zipOfFuturesWaitsForBothAndGivesTheCombinerANull() {
    assertDifferences(
        check(
            () -> Mono.zip(a, b, String::concat),
            () -> mono(() -> zip(toFuture(a), toFuture(b), (x, y) -> x + y))),
        "When a is empty, the chain cancels b and completes empty, but the body later emits \"nullb\" and completes.",
        "When b is empty, the chain cancels a and completes empty, but the body later emits \"anull\" and completes.");
  }

  @Test
  void raceOfFuturesSubscribesToBothThoughTheFirstIsReady() {
    Supplier<Publisher<?>> chain = () -> Mono.firstWithSignal(a, b);
    Supplier<Publisher<?>> body = () -> mono(() -> race(toFuture(a), toFuture(b)));

    check(chain, body).assertSame();
    assertDifferences(
        check(Source.READY_VALUE, Source.READY_VALUE, chain, body),
        "With no fault, the body calls service.log(\"start b\"), but the chain does not.");
  }

  @Test
  void usingDiffersFromUsingWhenForAnEmptyResourceOrAFailedRelease() {
    assertThatThrownBy(check(
            () -> Mono.usingWhen(a, this::load, this::close),
            () -> mono(() -> using(a, x -> await(load(x)), this::close)))::assertSame)
        .message()
        .hasLineCount(5)
        .containsSubsequence(
            "When a is empty, the chain completes empty, but the body fails with NoSuchElementException.",
            "When service.close(\"a\") fails with RuntimeException",
            "Async resource cleanup failed");
  }

  @Test
  void mapConcurrentKeepsANullForAnEmptyResultAndGoesOnPastASlowCall() {
    assertDifferences(
        check(
            () -> Flux.fromIterable(keys).flatMapSequential(this::load, 2).collectList(),
            () -> mono(() -> mapConcurrent(keys, 2, x -> await(load(x))))),
        "When service.load(\"k\") is empty, the chain emits a value where [0] is \"load l\", but in the body it is null.",
        "When service.load(\"k\") never answers, the body calls service.load(\"m\"), but the chain does not.");
  }

  @Test
  void forEachFinishesItsCallWhenTheSourceFails() {
    Supplier<Publisher<?>> chain = () -> items.concatMap(this::load);
    Supplier<Publisher<?>> body =
        () -> flux(out -> forEach(items, x -> awaitOptional(load(x)).ifPresent(out::emit)));

    check(chain, body).assertSame();
    assertDifferences(
        check(failingAfterOneItem(chain), failingAfterOneItem(body)),
        "With no fault, the chain fails with IOException, but the body calls service.load(\"x\").");
  }

  @Test
  void iterateReadsAReadySourceBeforeTheFirstCallStarts() {
    Supplier<Flux<String>> ready = () -> Flux.just("x").concatWith(a);

    assertDifferences(
        check(
            Source.READY_VALUE,
            Source.READY_ERROR,
            () -> ready.get().flatMap(this::load).then(),
            () -> mono(() -> forEachConcurrent(iterate(ready.get()), 256, x -> await(load(x))))),
        "With no fault, the body calls service.log(\"start a\"), but the chain does not.");
  }

  @Test
  void aChainThatStaysReactiveCanCallBodiesAndBeReadByOne() {
    check(
            () -> items.switchMap(this::load).bufferTimeout(100, ofSeconds(1), true),
            () -> flux(out -> {
              Flux<String> queries = items;
              // sample: stay-reactive
              Flux<List<String>> batches = queries
                  .switchMap(query -> mono(() -> await(load(query))))
                  .bufferTimeout(100, ofSeconds(1), true);
              forEach(batches, out::emit);
              // end sample
            }))
        .assertSame();
  }

  private Supplier<Publisher<?>> failingAfterOneItem(Supplier<Publisher<?>> form) {
    return () -> {
      items = Flux.just("x").concatWith(Mono.error(new IOException()));
      return form.get();
    };
  }

  private static void assertDifferences(MigrationCheck check, String... sentences) {
    String report = assertThrows(AssertionError.class, check::assertSame).getMessage();
    assertThat(report.lines().filter(line -> line.startsWith("W"))).containsExactly(sentences);
  }
}
