package dev.loopbridge.samples;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.test.MigrationCheck.compare;

import dev.loopbridge.test.Probe;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class ReadmeTest {
  record Cart(String id) {}

  record Receipt(Cart cart) {}

  static final class CardDeclined extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  interface Carts {
    Mono<Cart> find(String id);
  }

  interface Stock {
    Mono<Void> reserve(Cart cart);

    Mono<Void> release(Cart cart);
  }

  interface Payments {
    Mono<Receipt> charge(Cart cart);
  }

  private abstract static class Shop {
    final Carts carts;
    final Stock stock;
    final Payments payments;

    Shop(Probe probe) {
      carts = probe.watch(Carts.class, id -> Mono.just(new Cart(id)));
      payments = probe.watch(Payments.class, cart -> Mono.just(new Receipt(cart)));
      stock = probe.watch(Stock.class, new Stock() {
        @Override
        public Mono<Void> reserve(Cart cart) {
          return Mono.empty();
        }

        @Override
        public Mono<Void> release(Cart cart) {
          return Mono.empty();
        }
      });
    }
  }

  private static final class Chain extends Shop {
    Chain(Probe probe) {
      super(probe);
    }

    // spotless:off
    // sample: readme-chain
    Mono<Receipt> checkOut(String cartId) {
      return carts.find(cartId).single()
          .delayUntil(stock::reserve)
          .flatMap(cart -> payments.charge(cart)
              .onErrorResume(CardDeclined.class, e -> stock.release(cart).then(Mono.error(e))));
    }
    // end sample
    // spotless:on
  }

  private static final class Body extends Shop {
    Body(Probe probe) {
      super(probe);
    }

    // sample: readme
    Mono<Receipt> checkOut(String cartId) {
      return mono(() -> {
        Cart cart = awaitSingle(carts.find(cartId));
        await(stock.reserve(cart));
        try {
          return await(payments.charge(cart));
        } catch (CardDeclined e) {
          await(stock.release(cart));
          throw e;
        }
      });
    }
    // end sample
  }

  @Test
  void theBodyBehavesAsTheChain() {
    compare(probe -> new Chain(probe).checkOut("7"), probe -> new Body(probe).checkOut("7"))
        .alsoFailingWith(CardDeclined::new)
        .assertSame();
  }
}
