package dev.loopbridge.tour;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;

import reactor.core.publisher.Mono;

/** One method as a chain, and two attempts at migrating it. */
@SuppressWarnings("NullAway") // It does not see that the body of a mono may return null.
final class Rewrite {
  interface Prices {
    Mono<Long> find(String sku);

    Mono<Long> withTax(long cents);
  }

  static final Prices FAKE = new Prices() {
    @Override
    public Mono<Long> find(String sku) {
      return Mono.just(2_500L);
    }

    @Override
    public Mono<Long> withTax(long cents) {
      return Mono.just(cents * 120 / 100);
    }
  };

  private static final String SKU = "kettle";

  private Rewrite() {}

  static Mono<Long> chain(Prices prices) {
    return prices.find(SKU).flatMap(prices::withTax);
  }

  static Mono<Long> hastyBody(Prices prices) {
    return mono(() -> await(prices.withTax(awaitSingle(prices.find(SKU)))));
  }

  static Mono<Long> body(Prices prices) {
    return mono(() -> {
      Long cents = await(prices.find(SKU));
      return cents == null ? null : await(prices.withTax(cents));
    });
  }
}
