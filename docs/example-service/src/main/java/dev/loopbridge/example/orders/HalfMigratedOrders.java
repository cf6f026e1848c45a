package dev.loopbridge.example.orders;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;

import dev.loopbridge.example.pricing.Loyalty;
import dev.loopbridge.example.pricing.PricingClient;
import java.util.List;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/**
 * During the migration: one method has moved. The Reactor chain of {@link #place} calls it, and it
 * calls the Reactor chain of {@link #priceWithRetry}.
 */
@Service("half-migrated")
class HalfMigratedOrders extends ReactorOrders {
  HalfMigratedOrders(OrderStore store, PricingClient pricing, Loyalty loyalty, SaleEvents events) {
    super(store, pricing, loyalty, events);
  }

  @Override
  Mono<Long> addLines(Order order, List<Item> items) {
    return mono(() -> {
      long subtotal = 0;
      for (Item item : items) {
        long cents = item.costAt(awaitSingle(priceWithRetry(item.sku())).cents());
        await(store.addLine(order, item, cents));
        subtotal += cents;
      }
      return subtotal;
    });
  }
}
