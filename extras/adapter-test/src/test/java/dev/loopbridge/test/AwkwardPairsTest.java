package dev.loopbridge.test;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.mapUnordered;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitOptional;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.context;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.using;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static dev.loopbridge.test.Fault.CANCEL;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.loopbridge.CancelledError;
import dev.loopbridge.test.Shop.Busy;
import dev.loopbridge.test.Shop.Offer;
import dev.loopbridge.test.Shop.Product;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.retry.Retry;

/** Pairs that combine several things, as methods of real services do. */
class AwkwardPairsTest extends Pairs {
  private static final Duration LIMIT = ofSeconds(1);

  private Mono<String> checkOutChain(Shop shop) {
    UUID key = UUID.randomUUID();
    return shop.find("kettle")
        .switchIfEmpty(Mono.error(() -> new IllegalArgumentException("no kettle")))
        .flatMap(product -> Mono.zip(
                shop.price("kettle").single(), shop.stock("kettle").defaultIfEmpty(0))
            .map(both -> new Offer(product.name(), both.getT1(), both.getT2())))
        .delayUntil(shop::save)
        .flatMap(offer -> shop.charge(key, offer.cents())
            .timeout(LIMIT)
            .retryWhen(Retry.backoff(2, ofMillis(200))
                .filter(e -> e instanceof TimeoutException || e instanceof Busy)
                .onRetryExhaustedThrow((spec, signal) -> signal.failure())))
        .doOnCancel(() -> shop.audit("cancelled"));
  }

  private Mono<String> checkOutBody(Shop shop, boolean retriesTimeouts) {
    UUID key = UUID.randomUUID();
    return mono(() -> {
      try {
        Product product = awaitOptional(shop.find("kettle"))
            .orElseThrow(() -> new IllegalArgumentException("no kettle"));
        Offer offer = zip(
            () -> awaitSingle(shop.price("kettle")),
            () -> awaitOptional(shop.stock("kettle")).orElse(0),
            (cents, stock) -> new Offer(product.name(), cents, stock));
        await(shop.save(offer));
        for (int retries = 0; ; retries++) {
          try {
            return withTimeout(LIMIT, () -> await(shop.charge(key, offer.cents())));
          } catch (TimeoutException | Busy e) {
            if (retries == 2 || (e instanceof TimeoutException && !retriesTimeouts)) {
              throw e;
            }
            sleep(ofMillis(200L << retries));
          }
        }
      } catch (CancelledError cancel) {
        shop.audit("cancelled");
        throw cancel;
      }
    });
  }

  @Test
  void aMethodWithFiveCallsIsRight() {
    right(onShop(this::checkOutChain, shop -> checkOutBody(shop, true)).alsoFailingWith(Busy::new));
  }

  @Test
  void aTimeoutThatIsNoLongerRetriedIsWrong() {
    wrong(
        onShop(this::checkOutChain, shop -> checkOutBody(shop, false)),
        "When shop.charge(<new UUID>, 600) never answers, the body fails with TimeoutException, but the chain does not.");
  }

  @Test
  void aRetryOfSeveralCallsIsRight() {
    Retry policy = Retry.backoff(2, ofMillis(50));
    right(onShop(
        shop -> shop.reserve("mug").then(shop.price("mug")).retryWhen(policy),
        shop -> mono(() -> within(block -> block.retryWhen(policy), () -> {
          await(shop.reserve("mug"));
          return await(shop.price("mug"));
        }))));
  }

  @Test
  void aRetryOfTheLastCallAloneIsWrong() {
    wrong(
        onShop(
            shop -> shop.reserve("mug").then(shop.price("mug")).retry(1),
            shop -> mono(() -> {
              await(shop.reserve("mug").retry(1));
              return await(shop.price("mug").retry(1));
            })),
        "When shop.price(\"mug\") fails with RuntimeException, the chain calls shop.reserve(\"mug\"), but the body calls shop.price(\"mug\").");
  }

  @Test
  void concurrentRetriesWithJitterAndNewKeysAreRight() {
    Retry policy = Retry.backoff(2, ofMillis(50));
    right(onShop(
        shop -> Flux.fromIterable(SKUS)
            .flatMapSequential(sku -> shop.charge(UUID.randomUUID(), 5).single().retryWhen(policy))
            .collectList(),
        shop -> mono(() -> mapConcurrent(
            SKUS,
            256,
            sku -> await(shop.charge(UUID.randomUUID(), 5).single().retryWhen(policy))))));
  }

  @Test
  void aHedgedCallIsRight() {
    right(onShop(
        shop ->
            Mono.firstWithSignal(shop.price("mug"), shop.listPrice("mug").delaySubscription(LIMIT)),
        shop -> mono(() -> race(() -> await(shop.price("mug")), () -> {
          sleep(LIMIT);
          return await(shop.listPrice("mug"));
        }))));
  }

  @Test
  void pollingUntilThereIsAValueIsRight() {
    right(onShop(
        shop -> shop.price("mug")
            .repeatWhenEmpty(rounds -> rounds.delayElements(LIMIT))
            .timeout(ofMillis(5_500)),
        shop -> mono(() -> withTimeout(ofMillis(5_500), () -> {
          Long cents = await(shop.price("mug"));
          for (; cents == null; cents = await(shop.price("mug"))) {
            sleep(LIMIT);
          }
          return cents;
        }))));
  }

  @Test
  void aCompensationIsRight() {
    right(onShop(
        shop -> shop.reserve("mug")
            .then(shop.price("mug").onErrorResume(e -> shop.unlock("mug").then(Mono.error(e)))),
        shop -> mono(() -> {
          await(shop.reserve("mug"));
          try {
            return await(shop.price("mug"));
          } catch (Exception e) {
            await(shop.unlock("mug"));
            throw e;
          }
        })));
  }

  @Test
  void skippingTheItemsThatFailIsRight() {
    right(onShop(
        shop -> shop.skus()
            .concatMap(sku -> shop.price(sku).timeout(LIMIT).onErrorComplete())
            .reduce(0L, Long::sum),
        shop -> mono(() -> {
          long sum = 0;
          for (String sku : iterate(shop.skus())) {
            try {
              sum += withTimeout(LIMIT, () -> awaitOptional(shop.price(sku))).orElse(0L);
            } catch (Exception e) {
              // The next item may have a price.
            }
          }
          return sum;
        })));
  }

  @Test
  void aStreamForEachItemOfAStreamIsRight() {
    right(onShop(
        shop -> shop.skus().concatMap(sku -> Flux.from(shop.news()).map(news -> sku + news)),
        shop -> flux(out ->
            forEach(shop.skus(), sku -> forEach(shop.news(), news -> out.emit(sku + news))))));
  }

  @Test
  void twoStreamsThatAreMergedByTasksAreRight() {
    right(onShop(
        shop -> Flux.merge(shop.skus(), shop.news()),
        shop -> flux(out -> {
          createTask(() -> forEach(shop.skus(), out::emit));
          createTask(() -> forEach(shop.news(), out::emit));
        })));
  }

  @Test
  void concurrentCallsForAStreamsItemsAreRight() {
    right(onShop(
        shop -> shop.skus().flatMap(shop::price, 2),
        shop -> flux(out -> mapUnordered(iterate(shop.skus()), 2, sku -> await(shop.price(sku)))
            .forEach(out::emit))));
  }

  @Test
  void batchesAreRight() {
    right(onShop(
        shop -> shop.skus().buffer(2).concatMap(shop::save).then(),
        shop -> mono(() -> {
          List<String> batch = new ArrayList<>();
          for (String sku : iterate(shop.skus())) {
            batch.add(sku);
            if (batch.size() == 2) {
              await(shop.save(batch));
              batch.clear();
            }
          }
          if (!batch.isEmpty()) {
            await(shop.save(batch));
          }
        })));
  }

  @Test
  void aSleepKeepsTheItemThatDelayElementsLosesToAnError() {
    wrong(
        onShop(
            shop -> shop.skus().delayElements(LIMIT),
            shop -> flux(out -> forEach(shop.skus(), sku -> {
              sleep(LIMIT);
              out.emit(sku);
            }))),
        "When shop.skus() fails with RuntimeException after its first item, the body emits \"kettle\", but the chain does not.");
  }

  @Test
  void aStreamThatIsResubscribedIsRight() {
    right(onShop(
        shop -> shop.skus()
            .retryWhen(Retry.fixedDelay(2, LIMIT)
                .onRetryExhaustedThrow((spec, signal) -> signal.failure())),
        shop -> flux(out -> {
          for (int retries = 0; ; retries++) {
            try {
              forEach(shop.skus(), out::emit);
              return;
            } catch (Exception e) {
              if (retries == 2) {
                throw e;
              }
              sleep(LIMIT);
            }
          }
        })));
  }

  @Test
  void aValueThatIsAskedForOnceInPlaceOfTwiceIsWrong() {
    wrong(
        onShop(
            shop -> {
              Mono<Long> price = shop.price("mug");
              return price.flatMap(first -> price.map(second -> first + second));
            },
            shop -> mono(
                () -> awaitOptional(shop.price("mug")).map(cents -> 2 * cents).orElse(null))),
        "With no fault, the chain calls shop.price(\"mug\"), but the body emits 600 and completes.");
  }

  @Test
  void aCachedCallIsRightForAVariable() {
    right(onShop(
            shop -> {
              Mono<Long> price = shop.price("mug").cache();
              return price.flatMap(first -> price.map(second -> first + second));
            },
            shop -> mono(
                () -> awaitOptional(shop.price("mug")).map(cents -> 2 * cents).orElse(null)))
        .except("shop.price", CANCEL));
  }

  @Test
  void aSlipInTheLastOfManyCallsIsFound() {
    wrong(
        onShop(
            shop -> Flux.range(0, 50).concatMap(shop::page).count(),
            shop -> mono(() -> {
              long count = 0;
              for (int number = 0; number < 49; number++) {
                count += awaitOptional(shop.page(number)).isPresent() ? 1 : 0;
              }
              awaitSingle(shop.page(49));
              return count + 1;
            })),
        "When shop.page(49) is empty, the chain emits 49 and completes, but the body fails with NoSuchElementException.");
  }

  @Test
  void aTimeoutThatWaitsForTheReleaseIsWrong() {
    wrong(
        onShop(
            shop -> Mono.usingWhen(
                    Mono.just("lock"),
                    lock -> shop.price("mug"),
                    lock -> shop.unlock(lock).onErrorComplete())
                .timeout(LIMIT),
            shop -> mono(() -> withTimeout(
                LIMIT,
                () -> using(
                    Mono.just("lock"),
                    lock -> await(shop.price("mug")),
                    lock -> shop.unlock(lock).onErrorComplete())))),
        "When shop.price(\"mug\") never answers, the chain fails with TimeoutException, but the body does so only later.");
  }

  @Test
  void aStreamInsideUsingWhenIsRight() {
    right(onShop(
        shop -> Flux.usingWhen(
            shop.lock("mug").single(),
            lock -> shop.skus(),
            lock -> shop.unlock(lock).onErrorComplete()),
        shop -> flux(out -> using(
            shop.lock("mug"),
            lock -> {
              forEach(shop.skus(), out::emit);
              return null;
            },
            lock -> shop.unlock(lock).onErrorComplete()))));
  }

  @Test
  void aContextThatAnInnerCallWritesIsRight() {
    right(onShop(
        shop -> Mono.deferContextual(context -> shop.price(context.get("sku")))
            .contextWrite(Context.of("sku", "mug")),
        shop -> mono(() -> await(shop.price(context().get("sku"))))
            .contextWrite(Context.of("sku", "mug"))));
  }
}
