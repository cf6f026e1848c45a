package dev.loopbridge.test;

import static dev.loopbridge.Async.mapUnordered;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitOptional;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static java.time.Duration.ofHours;

import dev.loopbridge.EventLoop;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Pairs that move work between threads. */
class SchedulerPairsTest extends Pairs {
  private static final Scheduler OWN = Schedulers.newParallel("own", 2, true);
  private static final Scheduler OF_EXECUTOR =
      Schedulers.fromExecutorService(Executors.newFixedThreadPool(2));
  private static final Scheduler KEPT = Schedulers.boundedElastic();

  @Override
  int usualRuns() {
    return 3;
  }

  @AfterAll
  static void disposeOfSchedulers() {
    OWN.dispose();
    OF_EXECUTOR.dispose();
  }

  static Stream<Supplier<Scheduler>> schedulers() {
    return Stream.of(
        Schedulers::parallel,
        Schedulers::single,
        Schedulers::boundedElastic,
        Schedulers::immediate,
        () -> Schedulers.newSingle("new"),
        () -> OWN,
        () -> OF_EXECUTOR,
        () -> KEPT);
  }

  @ParameterizedTest
  @MethodSource("schedulers")
  void noSchedulerChangesTheVerdict(Supplier<Scheduler> scheduler) {
    OnShop<Long> chain = shop -> shop.reserve("mug")
        .subscribeOn(scheduler.get())
        .publishOn(scheduler.get())
        .flatMap(left -> shop.price("mug").subscribeOn(scheduler.get()));
    right(onShop(
        chain,
        shop -> mono(() -> await(shop.reserve("mug")) == null
                ? null
                : await(shop.price("mug").publishOn(scheduler.get())))
            .subscribeOn(scheduler.get())));
    wrong(
        onShop(
            chain,
            shop -> mono(() -> {
              await(shop.reserve("mug"));
              return await(shop.price("mug"));
            })),
        "When shop.reserve(\"mug\") is empty, the chain completes empty, but the body calls shop.price(\"mug\").");
  }

  @Test
  void aDelayOnASchedulerFromBeforeTheCheckIsVirtual() {
    right(onShop(
        shop -> shop.price("mug").delaySubscription(ofHours(1), OWN).timeout(ofHours(2), OWN),
        shop -> mono(() -> withTimeout(ofHours(2), () -> {
          sleep(ofHours(1));
          return await(shop.price("mug"));
        }))));
  }

  @Test
  void toThreadIsRightForSubscribeOn() {
    right(onShop(
        shop -> Flux.fromIterable(SKUS)
            .flatMap(sku ->
                Mono.fromCallable(() -> slowly(shop, sku)).subscribeOn(KEPT).flatMap(shop::price)),
        shop -> flux(out -> mapUnordered(
                SKUS, 256, sku -> await(shop.price(toThread(() -> slowly(shop, sku)))))
            .forEach(out::emit))));
  }

  @Test
  void blockingCallsEndInTheOrderInWhichTheyBegan() {
    right(onShop(
        shop -> shop.reserve("mug")
            .thenMany(Flux.fromIterable(SKUS))
            .flatMap(sku -> Mono.fromCallable(() -> slowly(shop, sku)).subscribeOn(KEPT)),
        shop -> flux(out -> {
          await(shop.reserve("mug"));
          mapUnordered(SKUS, 256, sku -> toThread(() -> slowly(shop, sku))).forEach(out::emit);
        })));
  }

  @Test
  void aStreamOnAnotherThreadIsRight() {
    right(onShop(
        shop -> shop.skus().subscribeOn(OWN).publishOn(OF_EXECUTOR).concatMap(shop::price),
        shop -> flux(out ->
            forEach(shop.skus(), sku -> awaitOptional(shop.price(sku)).ifPresent(out::emit)))));
  }

  @Test
  void aSharedLoopThatTheFormCreatesIsVirtual() {
    right(onShop(
        shop -> shop.price("mug").timeout(ofHours(1)),
        shop -> mono(
            EventLoop.create(), () -> withTimeout(ofHours(1), () -> await(shop.price("mug"))))));
  }

  /** The longest name takes longest, so calls that overlap would end in another order. */
  private static String slowly(Shop shop, String sku) throws InterruptedException {
    Thread.sleep(sku.equals("kettle") ? 2 : 0);
    shop.audit(sku);
    return sku;
  }
}
