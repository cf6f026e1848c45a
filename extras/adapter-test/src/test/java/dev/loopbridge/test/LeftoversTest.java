package dev.loopbridge.test;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.test.Fault.EMPTY;
import static dev.loopbridge.test.MigrationCheck.compare;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.EventLoop;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.Scannable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.test.scheduler.VirtualTimeScheduler;

/** However a check ends, it leaves the JVM as it found it. */
class LeftoversTest extends Pairs {
  private static final OnShop<Long> PRICE = shop -> shop.price("mug");

  static Stream<MigrationCheck> endings() {
    return Stream.of(
        onShop(PRICE, PRICE),
        onShop(PRICE, shop -> shop.listPrice("mug")),
        onShop(PRICE, PRICE).except("nothing", EMPTY),
        onShop(shop -> Mono.just(shop.price("mug").block()), PRICE).withPatience(ofMillis(200)));
  }

  @ParameterizedTest
  @MethodSource("endings")
  void theSchedulersAndHooksAreThoseFromBefore(MigrationCheck check) throws Exception {
    RxJavaPlugins.setOnSingleAssembly(single -> single);
    RxJavaPlugins.setIoSchedulerHandler(real -> real);
    try {
      List<Object> before = globals();
      var unused = catchThrowable(check::assertSame);
      assertEquals(before, globals());
      assertRealTime();
    } finally {
      RxJavaPlugins.reset();
    }
  }

  @Test
  void anInterruptEndsTheCheckAndStaysSet() throws Exception {
    Thread caller = Thread.currentThread();
    List<Object> before = globals();
    refused(
        onShop(
            PRICE,
            shop -> mono(() -> toThread(() -> {
              caller.interrupt();
              new CountDownLatch(1).await();
              return 1L;
            }))),
        "interrupted");
    assertTrue(Thread.interrupted());
    assertEquals(before, globals());
  }

  @Test
  void aVirtualTimeSchedulerOfTheTestsOwnIsPutBack() {
    VirtualTimeScheduler own = VirtualTimeScheduler.getOrSet();
    try {
      right(onShop(
          shop -> shop.price("mug").timeout(ofHours(1)),
          shop -> mono(() -> withTimeout(ofHours(1), () -> await(shop.price("mug"))))));
      own.advanceTimeBy(ofHours(5));
      assertEquals(ofHours(5).toMillis(), Schedulers.parallel().now(MILLISECONDS));
    } finally {
      VirtualTimeScheduler.reset();
    }
  }

  @Test
  void aFakesSourceGetsItsSchedulerBack() {
    Mono<Long> fake = Mono.just(1L).hide().subscribeOn(Schedulers.single());
    Form<Long> form = probe -> probe.source("fake", fake);
    right(compare(form, form));
    assertSame(Schedulers.single(), Scannable.from(fake).scan(Scannable.Attr.RUN_ON));
  }

  @Test
  void schedulersAndLoopsThatWereMadeInACheckWorkAfterIt() {
    record Statics(
        Scheduler cached, Scheduler made, io.reactivex.rxjava3.core.Scheduler rx, EventLoop loop) {}
    AtomicReference<Statics> kept = new AtomicReference<>();
    right(onShop(PRICE, shop -> {
      kept.set(new Statics(
          Schedulers.parallel(),
          Schedulers.newSingle("kept"),
          io.reactivex.rxjava3.schedulers.Schedulers.computation(),
          EventLoop.create()));
      return shop.price("mug");
    }));

    Statics statics = kept.get();
    assertEquals(0, Mono.delay(ofMillis(1), statics.cached()).block());
    assertThat(Mono.fromCallable(() -> Thread.currentThread().getName())
            .subscribeOn(statics.made())
            .block())
        .startsWith("kept");
    assertEquals(0, Single.timer(1, MILLISECONDS, statics.rx()).blockingGet());
    assertEquals(
        "slept",
        mono(statics.loop(), () -> {
              sleep(ofMillis(1));
              return "slept";
            })
            .block());
    statics.made().dispose();
  }

  @Test
  void tasksThatNoCancelReachesAreEnded() {
    OnShop<Long> stubborn = shop -> mono(() -> {
      shield(() -> {
        while (true) {
          sleep(ofMinutes(1));
          shop.audit("still here");
        }
      });
      shield(() -> uncancellable(() -> sleep(Duration.ofDays(1_000))));
      return uncancellable(() -> await(shop.price("mug")));
    });
    right(onShop(stubborn, stubborn));
  }

  @Test
  @CoroutineTest
  void aCheckMayRunInACoroutine() {
    assertThrows(
        AssertionError.class,
        onShop(PRICE, shop -> mono(() -> awaitSingle(shop.price("mug"))))::assertSame);
    sleep(ofMillis(1));
  }

  private static List<Object> globals() {
    return Arrays.asList(
        Schedulers.parallel(),
        Schedulers.boundedElastic(),
        Schedulers.single(),
        RxJavaPlugins.getOnSingleAssembly(),
        RxJavaPlugins.getOnFlowableAssembly(),
        RxJavaPlugins.getIoSchedulerHandler(),
        io.reactivex.rxjava3.schedulers.Schedulers.computation(),
        Scannable.from(Mono.never().subscribeOn(Schedulers.single())).scan(Scannable.Attr.RUN_ON));
  }

  private static void assertRealTime() throws Exception {
    long start = System.nanoTime();
    run(() -> sleep(ofMillis(5)));
    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(ofMillis(5).toNanos());
  }
}
