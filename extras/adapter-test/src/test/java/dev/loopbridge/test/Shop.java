package dev.loopbridge.test;

import java.util.List;
import java.util.UUID;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What the Reactor pairs call. */
interface Shop {
  record Product(String sku, String name, int grams) {}

  record Offer(String name, long cents, int stock) {}

  record Page(List<String> skus, boolean last) {}

  final class Busy extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  Mono<Product> find(String sku);

  Mono<Long> price(String sku);

  Mono<Long> listPrice(String sku);

  Mono<Integer> stock(String sku);

  /** Takes one from the stock, and returns how many are left. */
  Mono<Integer> reserve(String sku);

  Mono<String> charge(UUID key, long cents);

  Mono<Void> save(Object anything);

  Mono<Page> page(int number);

  Mono<String> lock(String sku);

  Mono<Void> unlock(String lock);

  Flux<String> skus();

  /** Never ends, and has an item each second. */
  Flux<Long> ticks();

  /** Never ends, and has each item at once. */
  Flux<Integer> numbers();

  Publisher<String> news();

  void audit(String event);

  String currency();
}
