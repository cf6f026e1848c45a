package dev.loopbridge.test;

import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitLast;
import static dev.loopbridge.reactor.ReactorBridge.awaitOptional;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.test.Fault.EMPTY;
import static dev.loopbridge.test.MigrationCheck.compare;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyString;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.test.Shop.Product;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** Mocks, classes, and fakes that are slow, or read the Context. */
class FakesTest extends Pairs {
  static class Catalogue {
    Mono<String> name(String sku, String... languages) {
      return Mono.just(sku + " in " + List.of(languages));
    }
  }

  private final Shop mocked = mock(Shop.class);

  private <T> MigrationCheck onMock(OnShop<T> chain, OnShop<T> body) {
    return compare(
        probe -> chain.apply(probe.watch(Shop.class, mocked)),
        probe -> body.apply(probe.watch(Shop.class, mocked)));
  }

  private MigrationCheck pricedWithin(Duration ofChain, Duration ofBody) {
    return onMock(
        shop -> shop.price("mug").timeout(ofChain),
        shop -> mono(() -> withTimeout(ofBody, () -> await(shop.price("mug")))));
  }

  @Test
  void aMocksDelayIsVirtualThoughItWasBuiltBeforeTheCheck() {
    when(mocked.price("mug"))
        .thenReturn(Mono.just(3L).delayElement(ofHours(1)).map(cents -> cents + 1));
    right(pricedWithin(ofHours(2), ofHours(2)));
    wrong(
        pricedWithin(ofHours(2), ofMinutes(1)),
        "With no fault, the chain emits 4 and completes, but the body cancels shop.price(\"mug\") and fails with TimeoutException.");
  }

  @Test
  void aFakeMayAnswerOnAThreadOfItsOwn() {
    when(mocked.price("mug"))
        .thenReturn(Mono.fromFuture(() -> CompletableFuture.supplyAsync(
            () -> 3L, CompletableFuture.delayedExecutor(5, MILLISECONDS))));
    wrong(
        onMock(
            shop -> shop.price("mug").timeout(ofSeconds(1)),
            shop -> mono(() -> await(shop.price("mug")) + 1)),
        "With no fault, the chain emits 3, but the body emits 4.");
  }

  @Test
  void aFakeMayThrowOrFail() {
    when(mocked.price("mug")).thenThrow(new IllegalStateException("closed"));
    when(mocked.listPrice("mug")).thenReturn(Mono.error(new IOException("down")));
    right(onMock(
        shop -> shop.price("mug").onErrorResume(e -> shop.listPrice("mug")),
        shop -> mono(() -> {
          try {
            return await(shop.price("mug"));
          } catch (Exception e) {
            return await(shop.listPrice("mug"));
          }
        })));
  }

  @Test
  void aFakeThatNeverAnswersIsJudgedUnderATimeout() {
    when(mocked.price("mug")).thenReturn(Mono.never());
    wrong(
        pricedWithin(ofSeconds(1), ofSeconds(2)),
        "With no fault, the chain cancels shop.price(\"mug\") and fails with TimeoutException 1 s after it calls shop.price(\"mug\"), but the body does so after 2 s.");
  }

  @Test
  void aCallThatOnlyTheBodyMakesNeedsNoStub() {
    when(mocked.price("mug")).thenReturn(Mono.just(3L));
    wrong(
        onMock(shop -> shop.price("mug"), shop -> mono(() -> await(shop.price("cup")))),
        "With no fault, the chain calls shop.price(\"mug\"), but the body calls shop.price(\"cup\").");
  }

  @Test
  void aFallbackWithoutAStubIsRefused() {
    when(mocked.price("mug")).thenReturn(Mono.just(3L));
    OnShop<Long> form = shop -> shop.price("mug").switchIfEmpty(shop.listPrice("mug"));
    refused(
        onMock(form, form),
        "When shop.price(\"mug\") is empty, the fake returns null for shop.listPrice(\"mug\")");
    right(onMock(form, form).except("shop.price", EMPTY));
  }

  @Test
  void aClassIsWatchedThroughMockito() {
    wrong(
        compare(
            probe -> probe.watch(Catalogue.class, new Catalogue()).name("mug", "en", "de"),
            probe -> mono(() ->
                await(probe.watch(Catalogue.class, new Catalogue()).name("mug", "en", "fr")))),
        "With no fault, the chain calls catalogue.name where argument 2[1] is \"de\", but in the body it is \"fr\".");
  }

  @Test
  void aMockOfAClassCanBeWatched() {
    Catalogue catalogue = mock(Catalogue.class);
    when(catalogue.name("mug")).thenReturn(Mono.just("Mug"));
    right(compare(
        probe -> probe.watch(Catalogue.class, catalogue).name("mug"),
        probe -> mono(() -> await(probe.watch(Catalogue.class, catalogue).name("mug")))));
  }

  @Test
  void twoFakesOfOneTypeAreToldApartByName() {
    wrong(
        compare(
            probe -> probe.watch("north", Shop.class, new FakeShop()).price("mug"),
            probe -> probe.watch("south", Shop.class, new FakeShop()).price("mug")),
        "With no fault, the chain calls north.price(\"mug\"), but the body calls south.price(\"mug\").");
  }

  @Test
  @SuppressWarnings("unchecked")
  void aGenericMethodThatReturnsASourceIsWatched() {
    Function<String, Mono<Long>> prices = sku -> Mono.just(3L);
    Function<Probe, Function<String, Mono<Long>>> watched =
        probe -> probe.watch("prices", Function.class, prices);
    wrong(
        compare(
            probe -> watched.apply(probe).apply("mug"),
            probe -> mono(() -> awaitSingle(watched.apply(probe).apply("mug")))),
        "When prices.apply(\"mug\") is empty, the chain completes empty, but the body fails with NoSuchElementException.");
  }

  @Test
  void aMonoBehindThePublisherTypeCannotFailAfterItsValue() {
    when(mocked.news()).thenReturn(Mono.just("open"));
    right(onMock(
        shop -> Mono.from(shop.news()).single(), shop -> mono(() -> awaitSingle(shop.news()))));
  }

  @Test
  void theContextReachesTheFake() {
    when(mocked.lock("mug"))
        .thenReturn(
            Mono.deferContextual(context -> Mono.just(context.getOrDefault("user", "nobody"))));
    Context ada = Context.of("user", "ada");
    OnShop<String> chain = shop -> shop.lock("mug").contextWrite(ada);
    right(onMock(chain, shop -> mono(() -> await(shop.lock("mug"))).contextWrite(ada)));
    wrong(
        onMock(chain, shop -> mono(() -> await(shop.lock("mug")))),
        "With no fault, the chain emits \"ada\", but the body emits \"nobody\".");
  }

  @Test
  void aFakeMayItselfBeMigrated() {
    when(mocked.find("mug")).thenReturn(mono(() -> {
      sleep(ofMinutes(1));
      return new Product("mug", "Mug", 300);
    }));
    right(onMock(
        shop -> shop.find("mug").timeout(ofHours(1)),
        shop -> mono(() -> withTimeout(ofHours(1), () -> await(shop.find("mug"))))));
  }

  @Test
  void aSlowAnswerIsNotOvertakenByItsStreamsError() {
    when(mocked.skus()).thenReturn(Flux.just("a", "b").delayElements(ofMillis(10)));
    when(mocked.price(anyString())).thenReturn(Mono.just(3L).delayElement(ofMillis(50)));
    right(onMock(
        shop -> shop.skus().concatMap(shop::price),
        shop -> flux(out ->
            forEach(shop.skus(), sku -> awaitOptional(shop.price(sku)).ifPresent(out::emit)))));
  }

  @Test
  void aStreamMayStayOpenAfterItsItems() {
    when(mocked.skus()).thenReturn(Flux.just("a", "b").concatWith(Flux.never()));
    right(onMock(
        shop -> shop.skus().timeout(ofSeconds(5)),
        shop -> flux(out -> {
          try (AsyncIterator<String> skus = iterate(shop.skus())) {
            while (withTimeout(ofSeconds(5), skus::hasNext)) {
              out.emit(skus.next());
            }
          }
        })));
  }

  @Test
  void aLongStreamIsJudgedToItsEnd() {
    when(mocked.numbers()).thenReturn(Flux.range(1, 5_000));
    wrong(
        onMock(
            shop -> shop.numbers().reduce(Integer::sum),
            shop -> mono(() -> awaitLast(shop.numbers()))),
        "With no fault, the chain emits 12502500, but the body emits 5000.");
  }

  @Test
  void aFakeMayReadAWatchedStreamThatItIsGiven() {
    when(mocked.skus()).thenReturn(Flux.just("a", "b"));
    when(mocked.save(any())).thenAnswer(call -> call.<Flux<?>>getArgument(0).then());
    right(onMock(
        shop -> shop.save(shop.skus()), shop -> mono(() -> await(shop.save(shop.skus())))));
  }
}
