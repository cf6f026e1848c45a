package dev.loopbridge.example.orders;

import static dev.loopbridge.example.orders.Errors.notFound;
import static dev.loopbridge.example.orders.Errors.tooLarge;

import dev.loopbridge.example.Caller;
import dev.loopbridge.example.pricing.Loyalty;
import dev.loopbridge.example.pricing.Price;
import dev.loopbridge.example.pricing.PricePage;
import dev.loopbridge.example.pricing.PricingClient;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.reactive.function.client.WebClientResponseException.ServiceUnavailable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** Before the migration: Reactor's operators alone. */
@Service("reactor")
class ReactorOrders implements OrderService {
  private static final Logger log = LoggerFactory.getLogger(ReactorOrders.class);

  final OrderStore store;
  private final PricingClient pricing;
  private final Loyalty loyalty;
  private final SaleEvents events;

  ReactorOrders(OrderStore store, PricingClient pricing, Loyalty loyalty, SaleEvents events) {
    this.store = store;
    this.pricing = pricing;
    this.loyalty = loyalty;
    this.events = events;
  }

  @Override
  @Transactional(rollbackFor = Exception.class)
  public Mono<Order> place(List<Item> items) {
    Mono<Void> reserved = Flux.fromIterable(items).flatMap(this::reserve).then();
    Mono<Order> saved = Caller.name()
        .flatMap(store::open)
        .flatMap(draft -> price(draft, items))
        .delayUntil(store::saveTotal)
        .doOnNext(order -> log.info("Priced {}", order));
    return Mono.zip(reserved.thenReturn(true), saved, (done, order) -> order);
  }

  private Mono<Order> price(Order draft, List<Item> items) {
    Mono<Integer> discount =
        Mono.fromDirect(loyalty.discountPercent(draft.customer()).toFlowable());
    return addLines(draft, items).zipWhen(subtotal -> discount, draft::priced);
  }

  private Mono<Void> reserve(Item item) {
    return Caller.name()
        .delayUntil(customer -> pricing.reserve(item.sku(), item.quantity()))
        .doOnNext(customer -> log.info("Reserved {} for {}", item.sku(), customer))
        .then();
  }

  Mono<Long> addLines(Order order, List<Item> items) {
    return Flux.fromIterable(items)
        .concatMap(item -> priceWithRetry(item.sku())
            .map(price -> item.costAt(price.cents()))
            .delayUntil(cents -> store.addLine(order, item, cents)))
        .reduce(0L, Long::sum);
  }

  Mono<Price> priceWithRetry(String sku) {
    return pricing
        .price(sku)
        .retryWhen(Retry.backoff(MAX_RETRIES, FIRST_BACKOFF)
            .jitter(0)
            .filter(ServiceUnavailable.class::isInstance)
            .onRetryExhaustedThrow((spec, signal) -> signal.failure()));
  }

  @Override
  public Mono<Order> find(long id) {
    return Caller.name()
        .flatMap(customer -> store.findOrder(id, customer))
        .switchIfEmpty(Mono.error(() -> notFound("order " + id)));
  }

  @Override
  @Transactional(rollbackFor = Exception.class)
  public Mono<Long> attach(long id, Flux<DataBuffer> content) {
    return find(id).delayUntil(store::clearAttachment).flatMap(order -> addParts(order, content));
  }

  private Mono<Long> addParts(Order order, Flux<DataBuffer> content) {
    AtomicLong size = new AtomicLong();
    return content
        .map(Buffers::drain)
        .limitRate(32) // Reading ahead lets the server notice an abort while a write is under way.
        .concatMap(part -> {
          long start = size.getAndAdd(part.length);
          return size.get() > MAX_ATTACHMENT_BYTES
              ? Mono.error(tooLarge())
              : store.addAttachmentPart(order, start, part);
        })
        .then(Mono.fromSupplier(size::get));
  }

  @Override
  public Mono<Offer> offer(String sku) {
    return store
        .findProduct(sku)
        .switchIfEmpty(Mono.error(() -> notFound(sku)))
        .flatMap(product -> Mono.zip(
                pricing.price(sku), pricing.stock(sku), pricing.shippingCents(product.grams()))
            .map(all -> Offer.of(product, all.getT1(), all.getT2(), all.getT3())));
  }

  @Override
  public Flux<Price> priceList() {
    return pricing
        .page(0)
        .expand(page -> page.last() ? Mono.empty() : pricing.page(page.number() + 1))
        .concatMapIterable(PricePage::prices, 1);
  }

  @Override
  public Flux<ServerSentEvent<Price>> watchSale(String sku) {
    Flux<ServerSentEvent<Price>> heartbeats = Flux.interval(events.heartbeatPeriod())
        .onBackpressureDrop()
        .map(tick -> events.heartbeat());
    return pricing
        .sale(sku)
        .map(events::of)
        .publish(prices -> prices.mergeWith(heartbeats.takeUntilOther(prices.then())));
  }
}
