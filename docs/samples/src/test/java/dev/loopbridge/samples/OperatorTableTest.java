package dev.loopbridge.samples;

import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;
import reactor.util.retry.Retry;

/**
 * The operator table of docs/migration.md. An operator and its straight-line form must start the
 * same calls, cancel the same calls and give the same signals, at the same virtual second.
 */
class OperatorTableTest {
  private final List<String> timeline = new CopyOnWriteArrayList<>();

  @Test
  void flatMapOfAMono() {
    Mono<Integer> id = call("id", 1, Mono.just(2));
    agree(
        () -> id.flatMap(this::load),
        () -> mono(() -> await(load(awaitSingle(id)))),
        "0 start id, 1 start load 2, 3 next item 2, 3 complete");
  }

  @Test
  void flatMapOfAFluxMakesTheSameCallsButOrdersResultsByCompletion() {
    List<Integer> ids = List.of(5, 1, 2);
    String calls = "0 start load 5, 0 start load 1, 1 start load 2, 5 complete, ";
    assertTimeline(
        () -> Flux.fromIterable(ids).flatMap(this::load, 2).collectList().map(this::joined),
        calls + "5 next item 1/item 2/item 5");
    assertTimeline(
        () -> mono(() -> mapConcurrent(ids, 2, id -> await(load(id)))).map(this::joined),
        calls + "5 next item 5/item 1/item 2");
  }

  @Test
  void concatMap() {
    Flux<Integer> ids = Flux.just(3, 1);
    agree(
        () -> ids.concatMap(this::load),
        () -> flux(out -> forEach(ids, id -> out.emit(awaitSingle(load(id))))),
        "0 start load 3, 3 next item 3, 3 start load 1, 4 next item 1, 4 complete");
  }

  @Test
  void zipJoinsValuesAndAFailureCancelsTheOtherCall() {
    zipAgrees(value("b", 1), "2 next ab, 2 complete");
    zipAgrees(failure("b", 1), "1 cancel a, 1 error IOException");
  }

  private void zipAgrees(Mono<String> b, String ending) {
    Mono<String> a = value("a", 2);
    agree(
        () -> Mono.zip(a, b, String::concat),
        () -> mono(() -> zip(toFuture(a), toFuture(b), String::concat)),
        "0 start a, 0 start b, " + ending);
  }

  @Test
  void switchIfEmptyCallsTheFallbackOnlyWhenEmpty() {
    switchIfEmptyAgrees(value("a", 1), "1 next a, 1 complete");
    switchIfEmptyAgrees(call("a", 1, Mono.empty()), "1 start b, 3 next b, 3 complete");
  }

  private void switchIfEmptyAgrees(Mono<String> a, String ending) {
    Mono<String> b = value("b", 2);
    agree(
        () -> a.switchIfEmpty(b),
        () -> mono(() -> {
          var found = await(a);
          return found != null ? found : await(b);
        }),
        "0 start a, " + ending);
  }

  @Test
  void onErrorResumeCatchesItsTypeAlone() {
    onErrorResumeAgrees(failure("a", 1), "1 start b, 3 next b, 3 complete");
    onErrorResumeAgrees(
        call("a", 1, Mono.error(new ArithmeticException())), "1 error ArithmeticException");
  }

  private void onErrorResumeAgrees(Mono<String> a, String ending) {
    Mono<String> b = value("b", 2);
    agree(
        () -> a.onErrorResume(IOException.class, e -> b),
        () -> mono(() -> {
          try {
            return await(a);
          } catch (IOException e) {
            return await(b);
          }
        }),
        "0 start a, " + ending);
  }

  @Test
  void timeoutCancelsASlowCallAlone() {
    timeoutAgrees(value("a", 1), "1 next a, 1 complete");
    timeoutAgrees(value("a", 3), "2 cancel a, 2 error TimeoutException");
  }

  private void timeoutAgrees(Mono<String> a, String ending) {
    Duration limit = ofSeconds(2);
    agree(
        () -> a.timeout(limit),
        () -> mono(() -> withTimeout(limit, () -> await(a))),
        "0 start a, " + ending);
  }

  @Test
  void retryWhenBacksOffAndGivesUp() {
    Mono<String> a = failure("a", 1);
    Retry policy = Retry.backoff(2, ofSeconds(10))
        .jitter(0)
        .onRetryExhaustedThrow((spec, signal) -> signal.failure());
    agree(
        () -> a.retryWhen(policy),
        () -> mono(() -> within(m -> m.retryWhen(policy), () -> await(a))),
        "0 start a, 11 start a, 32 start a, 33 error IOException");
  }

  @Test
  void expandFollowsPagesUntilOneHasNoSuccessor() {
    Mono<Integer> first = next(0);
    agree(
        () -> first.expand(this::next),
        () -> flux(out -> {
          for (var page = await(first); page != null; page = await(next(page))) {
            out.emit(page);
          }
        }),
        "0 start page 1, 1 next 1, 1 start page 2, 2 next 2, 2 start page 3, 3 complete");
  }

  @Test
  void usingWhenClosesAfterAValueAFailureAndACancel() {
    usingWhenAgrees(value("use", 2), "3 start close, 4 next use, 4 complete");
    usingWhenAgrees(failure("use", 2), "3 start close, 4 error IOException");
    usingWhenAgrees(value("use", 99), "10 cancel use, 10 start close, 10 complete");
  }

  private void usingWhenAgrees(Mono<String> use, String ending) {
    var connection = new Connection(use, call("close", 1, Mono.empty()));
    Mono<Connection> open = call("open", 1, Mono.just(connection));
    agree(
        () -> Mono.usingWhen(open, Connection::use, Connection::close).take(ofSeconds(10)),
        () -> mono(() -> {
              var c = awaitSingle(open);
              try {
                return await(c.use());
              } finally {
                await(c.close());
              }
            })
            .take(ofSeconds(10)),
        "0 start open, 1 start use, " + ending);
  }

  @Test
  void aCancelDuringTheCloseStopsItUnlessItIsShielded() {
    Mono<Void> close = call("close", 2, Mono.empty());
    agree(
        () -> Mono.usingWhen(Mono.just(1), Mono::just, resource -> close).take(ofSeconds(1)),
        () -> mono(() -> shield(toFuture(close)).await()).take(ofSeconds(1)),
        "0 start close, 1 complete");
    assertTimeline(
        () -> mono(() -> await(close)).take(ofSeconds(1)),
        "0 start close, 1 cancel close, 1 complete");
  }

  private record Connection(Mono<String> use, Mono<Void> close) {}

  @Test
  void firstWithSignalTakesTheFirstEndingOfAnyKind() {
    firstWithSignalAgrees(value("b", 1), "1 next b, 1 complete");
    firstWithSignalAgrees(failure("b", 1), "1 error IOException");
    firstWithSignalAgrees(call("b", 1, Mono.empty()), "1 complete");
  }

  private void firstWithSignalAgrees(Mono<String> b, String ending) {
    Mono<String> a = value("a", 2);
    agree(
        () -> Mono.firstWithSignal(a, b),
        () -> mono(() -> race(toFuture(a), toFuture(b))),
        "0 start a, 0 start b, 1 cancel a, " + ending);
  }

  @Test
  void anEmptyMonoEndsAChainButNotABody() {
    Mono<Integer> none = Mono.empty();
    Mono<String> a = Mono.just("a");
    assertTimeline(() -> none.flatMap(this::load), "0 complete");
    assertTimeline(
        () -> mono(() -> await(load(awaitSingle(none)))), "0 error NoSuchElementException");
    assertTimeline(() -> Mono.zip(a, none, (x, y) -> x + y), "0 complete");
    assertTimeline(
        () -> mono(() -> zip(toFuture(a), toFuture(none), (x, y) -> x + y)),
        "0 next anull, 0 complete");
  }

  @Test
  void aChainThatStaysReactiveCanCallBodiesAndBeReadByOne() {
    Supplier<Publisher<?>> latestOnly = () -> {
      Flux<Integer> queries = Flux.just(5, 2).delayElements(ofSeconds(1));
      return flux(out -> {
        // sample: stay-reactive
        Flux<List<String>> batches = queries
            .switchMap(query -> mono(() -> await(load(query))))
            .bufferTimeout(100, ofSeconds(1), true);
        forEach(batches, out::emit);
        // end sample
      });
    };
    assertTimeline(
        latestOnly, "1 start load 5, 2 cancel load 5, 2 start load 2, 4 next [item 2], 4 complete");
  }

  @Test
  void theTableQuotesThisFile() throws IOException {
    String tested = Files.readString(
            Path.of("src/test/java", getClass().getName().replace('.', '/') + ".java"))
        .replaceAll("\\s", "");
    String table =
        Files.readString(Path.of("../migration.md")).split("## Operators|## What to", -1)[1];

    List<String> cells = Pattern.compile("(?m)^\\| `(.+?)` \\| `(.+?)` \\|")
        .matcher(table)
        .results()
        .flatMap(row -> List.of(row.group(1), row.group(2)).stream())
        .toList();

    assertThat(cells).hasSize(2 * 11);
    assertThat(cells).allMatch(code -> tested.contains(code.replaceAll("\\s", "")));
  }

  private void agree(
      Supplier<Publisher<?>> operator, Supplier<Publisher<?>> straightLine, String expected) {
    assertTimeline(operator, expected);
    assertTimeline(straightLine, expected);
  }

  private void assertTimeline(Supplier<Publisher<?>> form, String expected) {
    timeline.clear();
    StepVerifier.withVirtualTime(() -> Flux.from(form.get())
            .doOnNext(item -> note("next " + item))
            .doOnError(error -> note("error " + error.getClass().getSimpleName()))
            .doOnComplete(() -> note("complete"))
            .onErrorComplete()
            .then())
        .thenAwait(ofHours(1))
        .verifyComplete();
    assertThat(timeline).containsExactlyInAnyOrder(expected.split(", "));
  }

  private void note(String event) {
    timeline.add(Schedulers.parallel().now(SECONDS) + " " + event);
  }

  private <T> Mono<T> call(String name, int seconds, Mono<T> result) {
    return Mono.defer(() -> {
      note("start " + name);
      return Mono.delay(ofSeconds(seconds))
          .doOnCancel(() -> note("cancel " + name))
          .then(result);
    });
  }

  private Mono<String> value(String name, int seconds) {
    return call(name, seconds, Mono.just(name));
  }

  private Mono<String> failure(String name, int seconds) {
    return call(name, seconds, Mono.error(IOException::new));
  }

  private Mono<String> load(int id) {
    return call("load " + id, id, Mono.just("item " + id));
  }

  private Mono<Integer> next(int page) {
    return call("page " + (page + 1), 1, page < 2 ? Mono.just(page + 1) : Mono.empty());
  }

  private String joined(List<String> items) {
    return String.join("/", items);
  }
}
