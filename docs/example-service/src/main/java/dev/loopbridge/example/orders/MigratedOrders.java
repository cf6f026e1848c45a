package dev.loopbridge.example.orders;

import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.taskGroup;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.example.orders.Errors.notFound;
import static dev.loopbridge.example.orders.Errors.tooLarge;
import static dev.loopbridge.example.orders.OrderService.FIRST_BACKOFF;
import static dev.loopbridge.example.orders.OrderService.MAX_ATTACHMENT_BYTES;
import static dev.loopbridge.example.orders.OrderService.MAX_RETRIES;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitOptional;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.rxjava.RxBridge.await;

import dev.loopbridge.Output;
import dev.loopbridge.example.Caller;
import dev.loopbridge.example.pricing.Loyalty;
import dev.loopbridge.example.pricing.Price;
import dev.loopbridge.example.pricing.PricePage;
import dev.loopbridge.example.pricing.PricingClient;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.reactive.function.client.WebClientResponseException.ServiceUnavailable;
import reactor.core.publisher.Flux;

/** After the migration: what {@link OrderService} does, in methods that return plain values. */
@Service
public class MigratedOrders {
  private static final Logger log = LoggerFactory.getLogger(MigratedOrders.class);

  private final OrderStore store;
  private final PricingClient pricing;
  private final Loyalty loyalty;
  private final SaleEvents events;

  MigratedOrders(OrderStore store, PricingClient pricing, Loyalty loyalty, SaleEvents events) {
    this.store = store;
    this.pricing = pricing;
    this.loyalty = loyalty;
    this.events = events;
  }

  // sample: migrated-place
  @Transactional
  public Order place(List<Item> items) throws Exception {
    return taskGroup(group -> {
      for (Item item : items) {
        group.createTask(() -> reserve(item)); // If one fails, the whole block is cancelled.
      }
      String customer = awaitSingle(Caller.name());
      Order draft = awaitSingle(store.open(customer));
      long subtotal = addLines(draft, items);
      int discount = await(loyalty.discountPercent(customer)); // An RxJava Single.
      Order order = draft.priced(subtotal, discount);
      await(store.saveTotal(order));
      log.info("Priced {}", order);
      return order;
    });
  }
  // end sample

  private void reserve(Item item) throws Exception {
    await(pricing.reserve(item.sku(), item.quantity()));
    log.info("Reserved {} for {}", item.sku(), awaitSingle(Caller.name()));
  }

  private long addLines(Order order, List<Item> items) throws Exception {
    long subtotal = 0;
    for (Item item : items) {
      long cents = item.costAt(priceWithRetry(item.sku()).cents());
      await(store.addLine(order, item, cents));
      subtotal += cents;
    }
    return subtotal;
  }

  private Price priceWithRetry(String sku) throws Exception {
    for (int retries = 0; ; retries++) {
      try {
        return awaitSingle(pricing.price(sku));
      } catch (ServiceUnavailable e) {
        if (retries == MAX_RETRIES) {
          throw e;
        }
        sleep(FIRST_BACKOFF.multipliedBy(1L << retries));
      }
    }
  }

  public Order find(long id) throws Exception {
    String customer = awaitSingle(Caller.name());
    return awaitOptional(store.findOrder(id, customer)).orElseThrow(() -> notFound("order " + id));
  }

  // sample: migrated-attach
  @Transactional
  public long attach(long id, Flux<DataBuffer> content) throws Exception {
    Order order = find(id);
    await(store.clearAttachment(order));
    long size = 0;
    for (DataBuffer buffer : iterate(content, DataBufferUtils::release)) {
      byte[] part = Buffers.drain(buffer);
      if (size + part.length > MAX_ATTACHMENT_BYTES) {
        throw tooLarge();
      }
      await(store.addAttachmentPart(order, size, part));
      size += part.length;
    }
    return size;
  }
  // end sample

  public Offer offer(String sku) throws Exception {
    Product product = awaitOptional(store.findProduct(sku)).orElseThrow(() -> notFound(sku));
    return zip(
        toFuture(pricing.price(sku).single()),
        toFuture(pricing.stock(sku).single()),
        toFuture(pricing.shippingCents(product.grams()).single()),
        (price, stock, shipping) -> Offer.of(product, price, stock, shipping));
  }

  public void priceList(Output<Price> out) throws Exception {
    PricePage page = await(pricing.page(0));
    while (page != null) {
      page.prices().forEach(out::emit);
      page = page.last() ? null : await(pricing.page(page.number() + 1));
    }
  }

  public void watchSale(String sku, Output<ServerSentEvent<Price>> out) throws Exception {
    createDaemonTask(() -> {
      while (true) {
        sleep(events.heartbeatPeriod());
        out.emit(events.heartbeat());
      }
    });
    forEach(pricing.sale(sku), price -> out.emit(events.of(price)));
  }
}
