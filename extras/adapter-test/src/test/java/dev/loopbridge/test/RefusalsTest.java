package dev.loopbridge.test;

import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.test.Fault.CANCEL;
import static dev.loopbridge.test.Fault.EMPTY;
import static dev.loopbridge.test.Fault.ERROR;
import static dev.loopbridge.test.MigrationCheck.compare;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loopbridge.EventLoop;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** The check never passes without judging. */
class RefusalsTest extends Pairs {
  private static final OnShop<Long> PRICE = shop -> shop.price("mug");
  private static final Duration SHORT = ofMillis(500);

  @Test
  void aFakeWhoseStateOutlivesARunIsRefused() {
    Shop shared = new FakeShop();
    Form<Integer> form = probe -> probe.watch(Shop.class, shared).reserve("mug");
    refused(compare(form, form), "The chain differs from itself", "inside the form");
  }

  @Test
  void aChangeThatOnlyTheChainMakesToASharedObjectDoesNotPass() {
    ValuesTest.Order shared = new ValuesTest.Order();
    refused(
        onShop(
            shop -> {
              shared.status = "paid";
              return shop.save(shared);
            },
            shop -> mono(() -> await(shop.save(shared)))),
        "The body differs from itself",
        "Order.status");
  }

  @Test
  void formsThatUseNothingWatchedAreRefused() {
    refused(
        onShop(shop -> Mono.just(1), shop -> mono(() -> 1)),
        "Nothing that is watched was subscribed to",
        "emits 1 and completes");
  }

  @Test
  void aOneValueCallThatNeverAnswersIsRefused() {
    Form<Object> form = probe -> probe.source("reply", Mono.never());
    refused(compare(form, form), "the fake never answers reply");
  }

  @Test
  void formsThatWaitForSomethingUnwatchedAreRefused() {
    OnShop<Long> form = shop -> shop.price("mug").then(Mono.never());
    refused(onShop(form, form), "Neither form ever signals");
  }

  @Test
  void aResultThatComesOnlyAfterTooManyItemsIsRefused() {
    OnShop<Long> form = shop -> shop.numbers().count();
    refused(onShop(form, form), "Neither form ever signals");
  }

  @Test
  void workOnAnotherThreadIsRefused() {
    OnShop<Long> form = shop -> shop.price("mug")
        .flatMap(cents -> Mono.fromFuture(CompletableFuture.supplyAsync(
            () -> cents, CompletableFuture.delayedExecutor(100, MILLISECONDS))));
    refused(onShop(form, form), "a thread that the check does not control");
  }

  @Test
  void aLoopFromBeforeTheCheckIsRefused() {
    try (EventLoop loop = EventLoop.create()) {
      assertThatThrownBy(
              onShop(PRICE, shop -> mono(loop, () -> await(shop.price("mug"))))::assertSame)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("create it inside the form");
    }
  }

  @Test
  void aChainThatBlocksIsRefused() {
    refused(
        onShop(shop -> Mono.just(shop.price("mug").block()), PRICE).withPatience(SHORT),
        "A step blocks");
  }

  @Test
  void aBodyThatBlocksIsRefusedWithItsStack() {
    refused(
        onShop(
                PRICE,
                shop -> mono(() -> {
                  new CountDownLatch(1).await();
                  return 1L;
                }))
            .withPatience(SHORT),
        "A step blocks",
        "RefusalsTest");
  }

  @Test
  void aToThreadCallThatBlocksIsRefused() {
    refused(
        onShop(PRICE, shop -> mono(() -> toThread(() -> shop.price("mug").block())))
            .withPatience(SHORT),
        "A step blocks");
  }

  @Test
  void aBodyThatSpinsIsRefused() {
    refused(
        onShop(
                PRICE,
                shop -> mono(() -> {
                      while (true) {
                        await(Mono.just(1));
                      }
                    })
                    .cast(Long.class))
            .withPatience(SHORT),
        "A step blocks");
  }

  @Test
  void anExceptThatNamesNoCallIsRefusedWithTheCalls() {
    refused(
        onShop(PRICE, PRICE).except("shop.prize", EMPTY),
        ".except(\"shop.prize\", EMPTY) matches no fault",
        "shop.price");
  }

  @Test
  void anExceptOfAFaultThatIsNeverTriedIsRefused() {
    OnShop<Void> form = shop -> shop.save("x");
    refused(onShop(form, form).except("shop.save", EMPTY), "matches no fault");
  }

  @Test
  void anExceptAcceptsOnlyItsOwnCallsAndFaults() {
    OnShop<Long> body =
        shop -> shop.reserve("mug").single().then(shop.price("mug").single());
    OnShop<Long> chain = shop -> shop.reserve("mug").then(shop.price("mug"));
    wrong(
        onShop(chain, body).except("shop.reserve", EMPTY).except("shop.price", ERROR, CANCEL),
        "When shop.price(\"mug\") is empty, the chain completes empty, but the body fails with NoSuchElementException.");
    right(onShop(chain, body).except("shop", EMPTY));
  }

  @Test
  void whatIsNoSourceOrNoFakeIsRefused() {
    Form<String> text = probe -> Mono.just(probe.source("text", "no source"));
    refused(compare(text, text), "probe.source needs");
    Form<Long> none = probe -> mono(() -> await(probe.watch(Shop.class, null).price("mug")));
    refused(compare(none, none), "probe.watch needs");
  }

  @Test
  void anAssertionThatFailsInAFormIsNoDifference() {
    OnShop<Long> form = shop -> {
      throw new AssertionError("bad set-up");
    };
    refused(onShop(form, form), "bad set-up");
  }
}
