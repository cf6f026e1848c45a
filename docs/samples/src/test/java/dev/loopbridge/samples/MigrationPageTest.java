package dev.loopbridge.samples;

import static dev.loopbridge.Async.zip;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.test.Fault.EMPTY;
import static dev.loopbridge.test.MigrationCheck.compare;

import dev.loopbridge.test.Probe;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** The steps of migration.md. */
class MigrationPageTest {
  record Product(String sku, int grams) {}

  record Offer(int price, int shipping) {}

  interface Store {
    Mono<Product> find(String sku);
  }

  interface Pricing {
    Mono<Integer> price(Product product);

    Mono<Integer> shipping(Product product);
  }

  record Offers(Store store, Pricing pricing) {
    // sample: migration-chain
    Mono<Offer> offer(String sku) {
      return store
          .find(sku)
          .flatMap(
              product -> Mono.zip(pricing.price(product), pricing.shipping(product), Offer::new));
    }
    // end sample

    // sample: migration-body
    Mono<Offer> newOffer(String sku) {
      return mono(() -> {
        Product product = await(store.find(sku));
        if (product == null) {
          return null; // Completes empty, as the chain does.
        }
        return zip(
            toFuture(pricing.price(product)), toFuture(pricing.shipping(product)), Offer::new);
      });
    }
    // end sample
  }

  private final Store fakeStore = sku -> Mono.just(new Product(sku, 900));
  private final Pricing fakePricing = new Pricing() {
    @Override
    public Mono<Integer> price(Product product) {
      return Mono.just(4000);
    }

    @Override
    public Mono<Integer> shipping(Product product) {
      return Mono.just(product.grams() / 2);
    }
  };

  @Test
  void theCopyBehavesAsTheChain() {
    // sample: migration-check
    Function<Probe, Offers> offers = probe ->
        new Offers(probe.watch(Store.class, fakeStore), probe.watch(Pricing.class, fakePricing));

    compare(
            probe -> offers.apply(probe).offer("kettle"),
            probe -> offers.apply(probe).newOffer("kettle"))
        .except("pricing", EMPTY) // Every product has a price.
        .assertSame();
    // end sample
  }
}
