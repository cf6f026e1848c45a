package dev.loopbridge.test;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.mapOrdered;
import static dev.loopbridge.Async.mapUnordered;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitFirst;
import static dev.loopbridge.reactor.ReactorBridge.awaitList;
import static dev.loopbridge.reactor.ReactorBridge.awaitOptional;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static java.time.Duration.ofSeconds;

import dev.loopbridge.test.Shop.Page;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Streams that are read, made, paginated or endless. */
class StreamPairsTest extends Pairs {
  @Nested
  class InTurn {
    private final OnShop<Long> chain = shop -> shop.skus().concatMap(shop::price);

    @Test
    void forEachIsRightThoughItReadsAhead() {
      right(onShop(
          chain,
          shop -> flux(out ->
              forEach(shop.skus(), sku -> awaitOptional(shop.price(sku)).ifPresent(out::emit)))));
    }

    @Test
    void collectingTheStreamFirstIsWrong() {
      wrong(
          onShop(
              chain,
              shop -> flux(out -> {
                for (String sku : awaitList(shop.skus())) {
                  awaitOptional(shop.price(sku)).ifPresent(out::emit);
                }
              })),
          "When shop.skus() fails with RuntimeException after its first item, the chain calls shop.price(\"kettle\"), but the body fails with RuntimeException(\"shop.skus failed\").");
    }

    @Test
    void concurrentCallsAreWrong() {
      wrong(
          onShop(
              chain,
              shop -> flux(out -> mapOrdered(iterate(shop.skus()), 8, sku -> await(shop.price(sku)))
                  .forEach(out::emit))),
          "When shop.price(\"kettle\") never answers, the body calls shop.price(\"mug\"), but the chain does not.");
    }
  }

  @Nested
  class Concurrently {
    private final OnShop<List<Long>> chain = shop ->
        Flux.fromIterable(SKUS).flatMap(sku -> shop.price(sku).single(), 2).collectList();

    @Test
    void mapConcurrentIsRightForFlatMap() {
      right(onShop(
          chain, shop -> mono(() -> mapConcurrent(SKUS, 2, sku -> awaitSingle(shop.price(sku))))));
    }

    @Test
    void anotherLimitIsWrong() {
      wrong(
          onShop(
              chain,
              shop -> mono(() -> mapConcurrent(SKUS, 3, sku -> awaitSingle(shop.price(sku))))),
          "With no fault, the body calls shop.price(\"anvil\"), but the chain does so only later.");
    }

    @Test
    void theLimitCountsForAWatchedStreamToo() {
      OnShop<Long> twoAtOnce = shop -> shop.skus().flatMap(shop::price, 2);
      IntFunction<OnShop<Long>> body = limit -> shop ->
          flux(out -> mapUnordered(iterate(shop.skus()), limit, sku -> await(shop.price(sku)))
              .forEach(out::emit));
      right(onShop(twoAtOnce, body.apply(2)));
      wrong(
          onShop(twoAtOnce, body.apply(256)),
          "When no call of shop.price answers, the body calls shop.price(\"anvil\"), but the chain does not.");
    }

    @Test
    void aNullForAnEmptyResultIsWrong() {
      wrong(
          onShop(
              shop -> Flux.fromIterable(SKUS).flatMap(shop::price).collectList(),
              shop -> mono(() -> mapConcurrent(SKUS, 256, sku -> await(shop.price(sku))))),
          "When shop.price(\"kettle\") is empty, the chain emits a value where [0] is 300, but in the body it is null.");
    }

    @Test
    void losingTheOrderIsWrong() {
      wrong(
          onShop(
              shop -> Flux.fromIterable(SKUS).flatMapSequential(shop::price),
              shop -> flux(out ->
                  mapUnordered(SKUS, 256, sku -> await(shop.price(sku))).forEach(out::emit))),
          "When shop.price(\"kettle\") never answers, the body emits 300, but the chain does not.");
    }
  }

  @Nested
  class Pages {
    private final OnShop<String> chain = shop -> shop.page(0)
        .map(page -> Map.entry(0, page))
        .expand(read -> read.getValue().last()
            ? Mono.empty()
            : shop.page(read.getKey() + 1).map(page -> Map.entry(read.getKey() + 1, page)))
        .concatMapIterable(read -> read.getValue().skus());

    @Test
    void aLoopIsRight() {
      right(onShop(
          chain,
          shop -> flux(out -> {
            for (int number = 0; ; number++) {
              Page page = await(shop.page(number));
              if (page != null) {
                page.skus().forEach(out::emit);
              }
              if (page == null || page.last()) {
                return;
              }
            }
          })));
    }

    @Test
    void losingTheLastPageIsWrong() {
      wrong(
          onShop(
              chain,
              shop -> flux(out -> {
                int number = 0;
                for (Page page = await(shop.page(0));
                    page != null && !page.last();
                    page = await(shop.page(++number))) {
                  page.skus().forEach(out::emit);
                }
              })),
          "With no fault, the chain emits \"a5\" and emits \"b5\", but the body does not.");
    }
  }

  @Nested
  class Endless {
    @Test
    void aTimedStreamIsRight() {
      right(onShop(
          shop -> shop.ticks().map(tick -> tick * 2),
          shop -> flux(out -> forEach(shop.ticks(), tick -> out.emit(tick * 2)))));
    }

    @Test
    void aStreamWithACallForEachItemIsRight() {
      right(onShop(
          shop -> shop.numbers().concatMap(shop::save).then(),
          shop -> mono(() -> forEach(shop.numbers(), number -> {
            await(shop.save(number));
          }))));
    }

    @Test
    void aFilterThatDiffersLateIsWrong() {
      wrong(
          onShop(
              shop -> shop.numbers().filter(number -> number != 200),
              shop -> flux(out -> forEach(shop.numbers(), out::emit))),
          "With no fault, the body emits 200, but the chain does not.");
    }

    @Test
    void leavingALoopIsRightForTake() {
      right(onShop(
          shop -> shop.numbers().take(2),
          shop -> flux(out -> {
            for (int number : iterate(shop.numbers())) {
              out.emit(number);
              if (number == 1) {
                break;
              }
            }
          })));
    }

    @Test
    void aDaemonIsRightForAHeartbeat() {
      right(onShop(
          this::withHeartbeat,
          shop -> flux(out -> {
            createDaemonTask(() -> {
              while (true) {
                sleep(ofSeconds(15));
                out.emit("beat");
              }
            });
            forEach(shop.news(), out::emit);
          })));
    }

    @Test
    void aHeartbeatThatOutlivesItsStreamIsWrong() {
      wrong(
          onShop(
              this::withHeartbeat,
              shop -> flux(out -> {
                createTask(() -> {
                  while (true) {
                    sleep(ofSeconds(15));
                    out.emit("beat");
                  }
                });
                forEach(shop.news(), out::emit);
              })),
          "With no fault, the chain completes, but the body does not.");
    }

    @Test
    void aStreamThatIsLeftOpenIsWrong() {
      wrong(
          onShop(
              shop -> shop.ticks().next(),
              shop -> mono(
                  () -> await(shield(() -> awaitFirst(shop.ticks().publish().autoConnect()))))),
          "With no fault, the body leaves shop.ticks() open, but the chain does not.");
    }

    private Flux<String> withHeartbeat(Shop shop) {
      Flux<String> beats = Flux.interval(ofSeconds(15)).map(tick -> "beat");
      return Flux.from(shop.news())
          .publish(news -> news.mergeWith(beats.takeUntilOther(news.then())));
    }
  }
}
