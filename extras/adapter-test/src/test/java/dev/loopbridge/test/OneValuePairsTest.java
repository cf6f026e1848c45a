package dev.loopbridge.test;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitOptional;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.Future;
import dev.loopbridge.test.Shop.Busy;
import dev.loopbridge.test.Shop.Offer;
import dev.loopbridge.test.Shop.Product;
import java.io.IOException;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** Empties, catches, order and concurrency. Each chain has a right body and one or more wrong ones. */
class OneValuePairsTest extends Pairs {
  @Nested
  class EmptySource {
    private final OnShop<Long> chain =
        shop -> shop.find("kettle").flatMap(product -> shop.price(product.sku()));

    @Test
    void aBodyThatReturnsOnNullIsRight() {
      right(onShop(
          chain,
          shop -> mono(() -> {
            Product product = await(shop.find("kettle"));
            return product == null ? null : await(shop.price(product.sku()));
          })));
    }

    @Test
    void awaitSingleIsWrong() {
      String report = wrong(
          onShop(
              chain,
              shop ->
                  mono(() -> await(shop.price(awaitSingle(shop.find("kettle")).sku())))),
          "When shop.find(\"kettle\") is empty, the chain completes empty, but the body fails with NoSuchElementException.");
      assertThat(report.lines().skip(1))
          .containsExactly("If that is intended or cannot happen: .except(\"shop.find\", EMPTY)");
    }

    @Test
    void goingOnAfterAnEmptySourceIsWrong() {
      wrong(
          onShop(
              chain,
              shop -> mono(() -> {
                await(shop.find("kettle"));
                return await(shop.price("kettle"));
              })),
          "When shop.find(\"kettle\") is empty, the chain completes empty, but the body calls shop.price(\"kettle\").");
    }

    @Test
    void awaitSingleIsRightForSingle() {
      right(onShop(
          shop -> shop.find("kettle").single(),
          shop -> mono(() -> awaitSingle(shop.find("kettle")))));
    }
  }

  @Nested
  class NotFound {
    private final OnShop<Product> chain = shop ->
        shop.find("kettle").switchIfEmpty(Mono.error(() -> new IllegalStateException("no kettle")));

    @Test
    void orElseThrowIsRight() {
      right(onShop(
          chain,
          shop -> mono(() -> awaitOptional(shop.find("kettle"))
              .orElseThrow(() -> new IllegalStateException("no kettle")))));
    }

    @Test
    void anotherMessageIsWrong() {
      wrong(
          onShop(
              chain,
              shop -> mono(() -> awaitOptional(shop.find("kettle"))
                  .orElseThrow(() -> new IllegalStateException("not found")))),
          "When shop.find(\"kettle\") is empty, the chain fails with IllegalStateException where message is \"no kettle\", but in the body it is \"not found\".");
    }
  }

  @Nested
  class TypedCatch {
    private Mono<Long> chain(Shop shop, Class<? extends Exception> caught) {
      return shop.price("kettle").onErrorResume(caught, error -> shop.listPrice("kettle"));
    }

    private Mono<Long> body(Shop shop, Class<? extends Exception> caught) {
      return mono(() -> {
        try {
          return await(shop.price("kettle"));
        } catch (Exception e) {
          if (!caught.isInstance(e)) {
            throw e;
          }
          return await(shop.listPrice("kettle"));
        }
      });
    }

    @Test
    void theSameTypeIsRight() {
      right(onShop(shop -> chain(shop, Busy.class), shop -> body(shop, Busy.class))
          .alsoFailingWith(Busy::new));
    }

    @Test
    void aWiderCatchIsWrong() {
      wrong(
          onShop(shop -> chain(shop, Busy.class), shop -> body(shop, Exception.class)),
          "When shop.price(\"kettle\") fails with RuntimeException, the chain fails with RuntimeException(\"shop.price failed\"), but the body calls shop.listPrice(\"kettle\").");
    }

    @Test
    void aCatchThatMissesCheckedExceptionsIsWrong() {
      wrong(
          onShop(shop -> chain(shop, Exception.class), shop -> body(shop, RuntimeException.class)),
          "When shop.price(\"kettle\") fails with IOException, the chain calls shop.listPrice(\"kettle\"), but the body fails with IOException(\"shop.price failed\").");
    }

    @Test
    void aLostCatchShowsOnlyIfItsTypeIsNamed() {
      MigrationCheck check =
          onShop(shop -> chain(shop, Busy.class), shop -> mono(() -> await(shop.price("kettle"))));
      right(check);
      wrong(
          check.alsoFailingWith(Busy::new),
          "When shop.price(\"kettle\") fails with Busy, the chain calls shop.listPrice(\"kettle\"), but the body fails with Busy.");
    }

    @Test
    void aSlipInTheFallbackIsFoundByASecondFault() {
      wrong(
          onShop(
              shop -> chain(shop, IOException.class),
              shop -> mono(() -> {
                try {
                  return await(shop.price("kettle"));
                } catch (IOException e) {
                  return awaitSingle(shop.listPrice("kettle"));
                }
              })),
          "When shop.price(\"kettle\") fails with IOException and then shop.listPrice(\"kettle\") is empty, the chain completes empty, but the body fails with NoSuchElementException.");
    }

    @Test
    void aTryAroundTooMuchIsWrong() {
      wrong(
          onShop(
              shop -> shop.reserve("kettle").then(shop.price("kettle").onErrorReturn(0L)),
              shop -> mono(() -> {
                try {
                  await(shop.reserve("kettle"));
                  return await(shop.price("kettle"));
                } catch (Exception e) {
                  return 0L;
                }
              })),
          "When shop.reserve(\"kettle\") fails with RuntimeException, the chain fails with RuntimeException(\"shop.reserve failed\"), but the body emits 0 and completes.");
    }

    @Test
    void aWrapperThatLosesItsCauseIsWrong() {
      wrong(
          onShop(
              shop ->
                  shop.price("kettle").onErrorMap(e -> new IllegalStateException("no price", e)),
              shop -> mono(() -> {
                try {
                  return await(shop.price("kettle"));
                } catch (Exception e) {
                  throw new IllegalStateException("no price");
                }
              })),
          "When shop.price(\"kettle\") fails with RuntimeException, the chain fails with IllegalStateException where cause is RuntimeException(\"shop.price failed\"), but in the body it is nothing.");
    }
  }

  @Nested
  class Zip {
    private final OnShop<Offer> chain = shop -> Mono.zip(
        shop.price("kettle").single(),
        shop.stock("kettle").single(),
        (cents, stock) -> new Offer("kettle", cents, stock));

    @Test
    void zipIsRight() {
      right(onShop(
          chain,
          shop -> mono(() -> zip(
              () -> awaitSingle(shop.price("kettle")),
              () -> awaitSingle(shop.stock("kettle")),
              (cents, stock) -> new Offer("kettle", cents, stock)))));
    }

    @Test
    void startingTheCallsInAnotherOrderIsRight() {
      right(onShop(
          chain,
          shop -> mono(() -> zip(
              toFuture(shop.stock("kettle").single()),
              toFuture(shop.price("kettle").single()),
              (stock, cents) -> new Offer("kettle", cents, stock)))));
    }

    @Test
    void aSequenceIsWrong() {
      wrong(
          onShop(
              chain,
              shop -> mono(() -> new Offer(
                  "kettle", awaitSingle(shop.price("kettle")), awaitSingle(shop.stock("kettle"))))),
          "With no fault, the chain calls shop.stock(\"kettle\"), but the body does so only later.");
    }

    @Test
    void futuresThatAreAwaitedInTurnSeeAFailureLate() {
      wrong(
          onShop(
              chain,
              shop -> mono(() -> {
                Future<Long> cents = toFuture(shop.price("kettle").single());
                Future<Integer> stock = toFuture(shop.stock("kettle").single());
                return new Offer("kettle", await(cents), await(stock));
              })),
          "When shop.stock(\"kettle\") is empty, the chain cancels shop.price(\"kettle\"), but the body does not.");
    }

    @Test
    void aWrongFieldIsReportedWithoutTheOthers() {
      wrong(
          onShop(
              chain,
              shop -> mono(() -> zip(
                  toFuture(shop.price("kettle").single()),
                  toFuture(shop.stock("kettle").single()),
                  (cents, stock) -> new Offer("kettle", cents + 1, stock)))),
          "With no fault, the chain emits a value where Offer.cents is 600, but in the body it is 601.");
    }
  }

  @Nested
  class StatefulFake {
    private final OnShop<Integer> chain = shop -> shop.reserve("mug").then(shop.stock("mug"));

    @Test
    void aFakeIsAskedOnlyWhenItsCallIsAnswered() {
      right(onShop(
          shop -> {
            Mono<Integer> builtFirst = shop.stock("mug");
            return shop.reserve("mug").then(builtFirst);
          },
          shop -> mono(() -> {
            await(shop.reserve("mug"));
            return await(shop.stock("mug"));
          })));
    }

    @Test
    void swappedCallsAreWrong() {
      wrong(
          onShop(
              chain,
              shop -> mono(() -> {
                Integer stock = await(shop.stock("mug"));
                await(shop.reserve("mug"));
                return stock;
              })),
          "With no fault, the chain calls shop.reserve(\"mug\"), but the body calls shop.stock(\"mug\").");
    }

    @Test
    void aForgottenAwaitIsWrong() {
      wrong(
          onShop(
              chain,
              shop -> mono(() -> {
                var unused = shop.reserve("mug");
                return await(shop.stock("mug"));
              })),
          "With no fault, the chain calls shop.reserve(\"mug\"), but the body calls shop.stock(\"mug\").");
    }

    @Test
    void anotherArgumentIsWrong() {
      wrong(
          onShop(
              chain,
              shop -> mono(() -> {
                await(shop.reserve("mug"));
                return await(shop.stock("kettle"));
              })),
          "With no fault, the chain calls shop.stock(\"mug\"), but the body calls shop.stock(\"kettle\").");
    }
  }

  @Nested
  class PlainMethods {
    private final OnShop<String> chain = shop -> shop.price("mug")
        .doOnError(error -> shop.audit("failed"))
        .map(cents -> cents + " " + shop.currency());

    @Test
    void aGetterMayBeCalledAtAnyTime() {
      right(onShop(
          chain,
          shop -> mono(() -> {
            String currency = shop.currency();
            try {
              return awaitOptional(shop.price("mug"))
                  .map(cents -> cents + " " + currency)
                  .orElse(null);
            } catch (Exception e) {
              shop.audit("failed");
              throw e;
            }
          })));
    }

    @Test
    void aLostVoidCallIsWrong() {
      wrong(
          onShop(
              chain,
              shop -> mono(() ->
                  awaitOptional(shop.price("mug")).map(cents -> cents + " EUR").orElse(null))),
          "When shop.price(\"mug\") fails with RuntimeException, the chain calls shop.audit(\"failed\"), but the body does not.");
    }

    @Test
    void anArgumentCheckThatMovedIntoTheBodyIsWrong() {
      wrong(
          onShop(
              shop -> shop.price(checked("")), shop -> mono(() -> await(shop.price(checked(""))))),
          "With no fault, the chain throws IllegalArgumentException(\"no sku\") before it returns a publisher, but the body fails with IllegalArgumentException(\"no sku\").");
    }

    private String checked(String sku) {
      if (sku.isEmpty()) {
        throw new IllegalArgumentException("no sku");
      }
      return sku;
    }
  }
}
