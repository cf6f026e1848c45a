package dev.loopbridge.example.orders;

import static dev.loopbridge.reactor.ReactorBridge.await;

import dev.loopbridge.example.pricing.PricingClient;
import io.github.resilience4j.circuitbreaker.annotation.CircuitBreaker;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/** Pays a withdrawn order back. */
@Service
class Refunds {
  private static final Logger log = LoggerFactory.getLogger(Refunds.class);

  private final PricingClient pricing;

  Refunds(PricingClient pricing) {
    this.pricing = pricing;
  }

  // sample: circuit-breaker
  @CircuitBreaker(name = "refunds", fallbackMethod = "payByHand")
  public void pay(Order order) throws Exception {
    await(pricing.refund(order.totalCents()));
  }
  // end sample

  void payByHand(Order order, Exception cause) {
    log.warn("Order {} must be refunded by hand: {}", order.id(), cause.getMessage());
  }
}
