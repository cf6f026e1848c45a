package dev.loopbridge.example.orders;

import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;

import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionalEventListener;

/** Takes an order back. This exists in the migrated form alone. */
@Service
public class Withdrawals {
  record Withdrawn(Order order) {}

  private final MigratedOrders orders;
  private final OrderStore store;
  private final Refunds refunds;
  private final ApplicationEventPublisher events;

  Withdrawals(
      MigratedOrders orders, OrderStore store, Refunds refunds, ApplicationEventPublisher events) {
    this.orders = orders;
    this.store = store;
    this.refunds = refunds;
    this.events = events;
  }

  // sample: order-listener
  @Transactional
  public void withdraw(long id) throws Exception {
    Order order = orders.find(id);
    if (awaitSingle(store.delete(order))) {
      events.publishEvent(new Withdrawn(order));
    }
  }

  @TransactionalEventListener // Runs only after a commit.
  void refund(Withdrawn event) throws Exception {
    refunds.pay(event.order());
  }
  // end sample
}
