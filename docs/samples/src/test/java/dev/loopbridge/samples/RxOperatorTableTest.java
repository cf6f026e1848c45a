package dev.loopbridge.samples;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.forEachConcurrent;
import static dev.loopbridge.Async.mapOrdered;
import static dev.loopbridge.Async.mapUnordered;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.awaitList;
import static dev.loopbridge.rxjava.RxBridge.flowable;
import static dev.loopbridge.rxjava.RxBridge.iterate;
import static dev.loopbridge.rxjava.RxBridge.maybe;
import static dev.loopbridge.rxjava.RxBridge.toFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.Coroutine;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.schedulers.Schedulers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The RxJava column of the operator tables: each operator, against its row's form in RxBridge's words. */
class RxOperatorTableTest extends TableFixture {
  private Maybe<String> a;
  private Maybe<String> b;
  private Flowable<String> items;

  @Override
  void setSources() {
    a = Maybe.fromPublisher(first());
    b = Maybe.fromPublisher(second());
    items = Flowable.fromPublisher(stream());
  }

  List<Row> rows() {
    return List.of(
        row("flatMap", () -> a.flatMap(this::load), () -> {
          var x = await(a);
          return x == null ? null : await(load(x));
        }),
        row("map", () -> a.map(this::format), () -> {
          var x = await(a);
          return x == null ? null : format(x);
        }),
        row("filter", () -> a.filter(this::isValid), () -> {
          var x = await(a);
          return x != null && isValid(x) ? x : null;
        }),
        row("doOnSuccess", () -> a.doOnSuccess(this::log), () -> {
          var x = await(a);
          if (x != null) {
            log(x);
          }
          return x;
        }),
        row("switchIfEmpty", () -> a.switchIfEmpty(b), () -> {
          var x = await(a);
          return x != null ? x : await(b);
        }),
        row(
            "defaultIfEmpty",
            () -> a.defaultIfEmpty("none").toMaybe(),
            () -> Optional.ofNullable(await(a)).orElse("none")),
        row("andThen", () -> a.ignoreElement().andThen(b), () -> {
          await(a);
          return await(b);
        }),
        row("toSingleDefault", () -> a.ignoreElement().toSingleDefault("done").toMaybe(), () -> {
          await(a);
          return "done";
        }),
        row("defer", () -> Maybe.defer(() -> load(nextKey())), () -> await(load(nextKey()))),
        row("doOnError", () -> a.doOnError(this::log), () -> {
          try {
            return await(a);
          } catch (Exception e) {
            log(e);
            throw e;
          }
        }),
        row(
            "onErrorResumeNext",
            () -> a.onErrorResumeNext(e -> e instanceof IOException ? b : Maybe.error(e)),
            () -> {
              try {
                return await(a);
              } catch (IOException e) {
                return await(b);
              }
            }),
        row(
            "onErrorResumeNext",
            () -> a.onErrorResumeNext(
                e -> Maybe.error(e instanceof IOException io ? new UncheckedIOException(io) : e)),
            () -> {
              try {
                return await(a);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            }),
        row(
            "timeout",
            () -> a.timeout(limit.toMillis(), MILLISECONDS),
            () -> withTimeout(limit, () -> await(a))),
        row(
            "retryWhen",
            () -> a.retryWhen(this::twice),
            () -> await(maybe(() -> await(a)).retryWhen(this::twice))),
        row(
            "compose",
            () -> a.compose(this::guarded),
            () -> await(maybe(() -> await(a)).compose(this::guarded))),
        row(
            "subscribeOn",
            () -> Maybe.fromCallable(this::nextKey).subscribeOn(Schedulers.io()),
            () -> toThread(this::nextKey)),
        row(
            "using",
            () -> Maybe.using(this::nextKey, this::load, this::log),
            () -> await(Maybe.using(this::nextKey, x -> maybe(() -> await(load(x))), this::log))),
        row("zip", () -> Maybe.zip(a, b, String::concat), () -> {
          var both = await(Maybe.zip(a, b, List::of));
          return both == null ? null : both.get(0) + both.get(1);
        }),
        row(
            "mergeArray",
            () -> Completable.mergeArray(a.ignoreElement(), b.ignoreElement()).toMaybe(),
            () -> zip(toFuture(a), toFuture(b), (x, y) -> null)),
        row("ambArray", () -> Maybe.ambArray(a, b), () -> race(() -> await(a), () -> await(b))),
        row("toList", () -> items.toList().toMaybe(), () -> awaitList(items)),
        row("ignoreElements", () -> items.ignoreElements().toMaybe(), () -> {
          await(items.ignoreElements());
          return null;
        }),
        row(
            "flatMapCompletable",
            () -> items.flatMapCompletable(x -> load(x).ignoreElement()).toMaybe(),
            () -> {
              forEachConcurrent(iterate(items), 256, x -> await(load(x)));
              return null;
            }),
        new Row(
            "flatMapMaybe",
            () -> items.flatMapMaybe(this::load),
            () -> flowable(
                out -> mapUnordered(iterate(items), 256, x -> await(load(x))).forEach(out::emit))),
        new Row(
            "flatMapMaybe",
            () -> Flowable.fromIterable(keys).flatMapMaybe(this::load, false, 2),
            () -> flowable(out -> mapUnordered(keys, 2, x -> await(load(x))).forEach(out::emit))),
        new Row(
            "concatMapEager",
            () -> Flowable.fromIterable(keys).concatMapEager(x -> load(x).toFlowable(), 2, 1),
            () -> flowable(out -> mapOrdered(keys, 2, x -> await(load(x))).forEach(out::emit))),
        new Row(
            "concatMapMaybe",
            () -> Flowable.fromIterable(keys).concatMapMaybe(this::load),
            () -> flowable(out -> {
              for (var x : keys) {
                Optional.ofNullable(await(load(x))).ifPresent(out::emit);
              }
            })),
        new Row(
            "concatMapMaybe",
            () -> items.concatMapMaybe(this::load),
            () -> items.concatMapMaybe(x -> maybe(() -> await(load(x))))));
  }

  @ParameterizedTest
  @MethodSource("rows")
  void bothFormsBehaveTheSame(Row row) {
    assertSameWithEachKindOfSource(row);
  }

  @Test
  void theRowsAreThoseOfTheTablesAndUseTheirOperators() throws IOException {
    List<String> shown =
        tableRows().stream().map(row -> row.group(2)).filter(Objects::nonNull).toList();

    assertThat(rows()).map(Row::name).isEqualTo(shown);
    for (String name : shown) {
      assertThat(sourceOf(getClass()))
          .containsPattern("\"" + name + "\",\\(\\)->[^\"]*?\\." + name + "\\(");
    }
  }

  private static Row row(String name, Supplier<Maybe<?>> operator, Coroutine<Object> body) {
    return new Row(name, () -> operator.get().toFlowable(), () -> maybe(body).toFlowable());
  }

  private Maybe<String> load(String key) {
    return Maybe.fromPublisher(loaded(key));
  }

  private Flowable<Long> twice(Flowable<Throwable> errors) {
    return errors
        .take(2)
        .concatMap(error -> Flowable.timer(700, MILLISECONDS))
        .concatWith(Flowable.error(new TimeoutException()));
  }

  private Maybe<String> guarded(Maybe<String> call) {
    return call.delaySubscription(100, MILLISECONDS).doOnError(this::log);
  }
}
