package dev.loopbridge.test;

import static java.time.Duration.ofSeconds;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Changes its state when a method is called, and not on subscription, as quick fakes do. */
class FakeShop implements Shop {
  private final Map<String, Integer> reserved = new HashMap<>();

  @Override
  public Mono<Product> find(String sku) {
    return Mono.just(new Product(sku, "A " + sku, 100 * sku.length()));
  }

  @Override
  public Mono<Long> price(String sku) {
    return Mono.just(100L * sku.length());
  }

  @Override
  public Mono<Long> listPrice(String sku) {
    return Mono.just(999L);
  }

  @Override
  public Mono<Integer> stock(String sku) {
    return Mono.just(10 - reserved.getOrDefault(sku, 0));
  }

  @Override
  public Mono<Integer> reserve(String sku) {
    return Mono.just(10 - reserved.merge(sku, 1, Integer::sum));
  }

  @Override
  public Mono<String> charge(UUID key, long cents) {
    return Mono.just("receipt " + key);
  }

  @Override
  public Mono<Void> save(Object anything) {
    return Mono.empty();
  }

  @Override
  public Mono<Page> page(int number) {
    return Mono.just(new Page(List.of("a" + number, "b" + number), number == 5));
  }

  @Override
  public Mono<String> lock(String sku) {
    return Mono.just("lock of " + sku);
  }

  @Override
  public Mono<Void> unlock(String lock) {
    return Mono.empty();
  }

  @Override
  public Flux<String> skus() {
    return Flux.fromIterable(Pairs.SKUS);
  }

  @Override
  public Flux<Long> ticks() {
    return Flux.interval(ofSeconds(1));
  }

  @Override
  public Flux<Integer> numbers() {
    return Flux.range(0, Integer.MAX_VALUE);
  }

  @Override
  public Publisher<String> news() {
    return Flux.just("open", "sale");
  }

  @Override
  public void audit(String event) {}

  @Override
  public String currency() {
    return "EUR";
  }
}
