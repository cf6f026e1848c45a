package dev.loopbridge.example.orders;

import dev.loopbridge.example.pricing.Price;
import java.time.Duration;
import java.util.List;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.codec.ServerSentEvent;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What the service does, in the signatures that it has until its migration ends. */
public interface OrderService {
  int MAX_RETRIES = 3;
  Duration FIRST_BACKOFF = Duration.ofMillis(50);
  long MAX_ATTACHMENT_BYTES = 256 * 1024;

  /**
   * Prices and saves the caller's order while its items are being reserved. If anything fails,
   * nothing is saved. A price that is unavailable is asked for again, with back-off.
   */
  Mono<Order> place(List<Item> items);

  /** Finds one of the caller's own orders. */
  Mono<Order> find(long id);

  /** Replaces an order's attachment, wholly or not at all, and returns its size in bytes. */
  Mono<Long> attach(long id, Flux<DataBuffer> content);

  /** Looks a product up, then asks for its price, stock and shipping cost at once. */
  Mono<Offer> offer(String sku);

  /** Streams every price, fetching page after page. */
  Flux<Price> priceList();

  /** Streams the prices of a flash sale, with a heartbeat until it ends. */
  Flux<ServerSentEvent<Price>> watchSale(String sku);
}
