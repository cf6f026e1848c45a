package dev.loopbridge.samples;

import static dev.loopbridge.Async.forEachConcurrent;
import static dev.loopbridge.Async.mapOrdered;
import static dev.loopbridge.Async.mapUnordered;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitCompletion;
import static dev.loopbridge.reactor.ReactorBridge.awaitList;
import static dev.loopbridge.reactor.ReactorBridge.awaitOptional;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static reactor.core.scheduler.Schedulers.boundedElastic;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;
import reactor.util.retry.Retry;

/** The operator tables of migration.md: each operator and its form pass the migration check. */
class OperatorTableTest extends ReactorTableFixture {
  private final Retry policy = Retry.fixedDelay(2, ofMillis(700));
  private volatile Callable<String> blockingCall;

  List<Row> rows() {
    return List.of(
        new Row(
            "flatMap",
            () -> a.flatMap(this::load),
            () -> mono(() -> {
              var x = await(a);
              return x == null ? null : await(load(x));
            })),
        new Row(
            "map",
            () -> a.map(this::format),
            () -> mono(() -> {
              var x = await(a);
              return x == null ? null : format(x);
            })),
        new Row(
            "filter",
            () -> a.filter(this::isValid),
            () -> mono(() -> {
              var x = await(a);
              return x != null && isValid(x) ? x : null;
            })),
        new Row(
            "doOnNext",
            () -> a.doOnNext(this::log),
            () -> mono(() -> {
              var x = await(a);
              if (x != null) {
                log(x);
              }
              return x;
            })),
        new Row(
            "switchIfEmpty",
            () -> a.switchIfEmpty(b),
            () -> mono(() -> {
              var x = await(a);
              return x != null ? x : await(b);
            })),
        new Row(
            "defaultIfEmpty",
            () -> a.defaultIfEmpty("none"),
            () -> mono(() -> {
              return awaitOptional(a).orElse("none");
            })),
        new Row(
            "then",
            () -> a.then(b),
            () -> mono(() -> {
              await(a);
              return await(b);
            })),
        new Row(
            "thenReturn",
            () -> a.thenReturn("done"),
            () -> mono(() -> {
              await(a);
              return "done";
            })),
        new Row(
            "defer",
            () -> Mono.defer(() -> load(nextKey())),
            () -> mono(() -> {
              return await(load(nextKey()));
            })),
        new Row(
            "doOnError",
            () -> a.doOnError(this::log),
            () -> mono(() -> {
              try {
                return await(a);
              } catch (Exception e) {
                log(e);
                throw e;
              }
            })),
        new Row(
            "onErrorResume",
            () -> a.onErrorResume(IOException.class, e -> b),
            () -> mono(() -> {
              try {
                return await(a);
              } catch (IOException e) {
                return await(b);
              }
            })),
        new Row(
            "onErrorMap",
            () -> a.onErrorMap(IOException.class, UncheckedIOException::new),
            () -> mono(() -> {
              try {
                return await(a);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            })),
        new Row(
            "timeout",
            () -> a.timeout(limit),
            () -> mono(() -> {
              return withTimeout(limit, () -> await(a));
            })),
        new Row(
            "retryWhen",
            () -> a.retryWhen(policy),
            () -> mono(() -> {
              return within(m -> m.retryWhen(policy), () -> await(a));
            })),
        new Row(
            "transform",
            () -> a.transform(this::guarded),
            () -> mono(() -> {
              return within(this::guarded, () -> await(a));
            })),
        new Row(
            "usingWhen",
            () -> Mono.usingWhen(a, this::load, this::close),
            () -> mono(() -> {
              return await(Mono.usingWhen(a, x -> mono(() -> await(load(x))), this::close));
            })),
        new Row(
            "zip",
            () -> Mono.zip(a, b, String::concat),
            () -> mono(() -> {
              var both = await(Mono.zip(a, b));
              return both == null ? null : both.getT1() + both.getT2();
            })),
        new Row(
            "when",
            () -> Mono.when(a, b),
            () -> mono(() -> {
              zip(toFuture(a), toFuture(b), (x, y) -> null);
            })),
        new Row(
            "firstWithSignal",
            () -> Mono.firstWithSignal(a, b),
            () -> mono(() -> {
              return race(() -> await(a), () -> await(b));
            })),
        new Row(
            "Flux.collectList",
            () -> items.collectList(),
            () -> mono(() -> {
              return awaitList(items);
            })),
        new Row(
            "Flux.then",
            () -> items.then(),
            () -> mono(() -> {
              awaitCompletion(items);
            })),
        new Row(
            "Flux.flatMap.then",
            () -> items.flatMap(this::load).then(),
            () -> mono(() -> {
              forEachConcurrent(iterate(items), 256, x -> await(load(x)));
            })),
        new Row(
            "Flux.flatMap",
            () -> items.flatMap(this::load),
            () -> flux(out -> {
              mapUnordered(iterate(items), 256, x -> await(load(x))).forEach(out::emit);
            })),
        new Row(
            "Flux.fromIterable.flatMap",
            () -> Flux.fromIterable(keys).flatMap(this::load, 2),
            () -> flux(out -> {
              mapUnordered(keys, 2, x -> await(load(x))).forEach(out::emit);
            })),
        new Row(
            "Flux.fromIterable.flatMapSequential",
            () -> Flux.fromIterable(keys).flatMapSequential(this::load, 2),
            () -> flux(out -> {
              mapOrdered(keys, 2, x -> await(load(x))).forEach(out::emit);
            })),
        new Row(
            "Flux.fromIterable.concatMap",
            () -> Flux.fromIterable(keys).concatMap(this::load),
            () -> flux(out -> {
              for (var x : keys) {
                awaitOptional(load(x)).ifPresent(out::emit);
              }
            })),
        new Row(
            "Flux.concatMap",
            () -> items.concatMap(this::load),
            () -> items.concatMap(x -> mono(() -> await(load(x))))),
        new Row(
            "expand",
            () -> a.expand(this::next),
            () -> flux(out -> {
              for (var page = await(a); page != null; page = await(next(page))) {
                out.emit(page);
              }
            })));
  }

  @ParameterizedTest
  @MethodSource("rows")
  void bothFormsBehaveTheSame(Row row) {
    assertSameWithEachKindOfSource(row);
  }

  /** On real threads, since the check cannot put a fault into a blocking call. */
  @Test
  void subscribeOnAndToThreadAgreeOnAValueANullAnErrorAndACancel() throws Exception {
    IOException failure = new IOException();
    for (Mono<String> form : List.<Mono<String>>of(
        Mono.fromCallable(this::read).subscribeOn(boundedElastic()), mono(() -> {
          return toThread(this::read);
        }))) {
      Thread subscriber = Thread.currentThread();
      blockingCall = () -> Thread.currentThread() == subscriber ? "here" : "elsewhere";
      assertEquals("elsewhere", form.block());
      blockingCall = () -> null;
      assertNull(form.block());
      blockingCall = () -> {
        throw failure;
      };
      StepVerifier.create(form).verifyErrorMatches(error -> error == failure);

      CountDownLatch started = new CountDownLatch(1);
      CountDownLatch interrupted = new CountDownLatch(1);
      blockingCall = () -> {
        started.countDown();
        assertThrows(InterruptedException.class, new CountDownLatch(1)::await);
        interrupted.countDown();
        return null;
      };
      var subscription = form.subscribe();
      started.await();
      subscription.dispose();
      interrupted.await();
    }
  }

  @Test
  void theTablesQuoteTheTests() throws IOException {
    String tested = sourceOf(OperatorTableTest.class) + sourceOf(ShorterFormsTest.class);

    assertThat(tableRows()).hasSize(rows().size() + 1); // And subscribeOn.
    for (MatchResult row : tableRows()) {
      assertThat(tested)
          .containsPattern(quote(row.group(1)) + ",(\\(\\)->)?(mono\\(\\(\\)->\\{|flux\\(out->\\{)?"
              + quote(row.group(3)));
    }
    assertThat(inTables("(?m)^\\| `\\w+` \\| `([^`]+\\))` \\|"))
        .hasSize(6)
        .allSatisfy(row -> assertThat(tested).containsPattern(quote(row.group(1))));
  }

  private static String quote(String code) {
    return Pattern.quote(code.replaceAll("\\s", ""));
  }

  private Mono<String> guarded(Mono<String> call) {
    return call.delaySubscription(ofMillis(100)).doOnError(this::log);
  }

  private Mono<String> next(String page) {
    return page.endsWith("a") ? b : Mono.empty();
  }

  private String read() throws Exception {
    return blockingCall.call();
  }
}
