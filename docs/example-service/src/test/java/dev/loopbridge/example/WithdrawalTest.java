package dev.loopbridge.example;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

/** A transactional listener, which calls a method behind a circuit breaker. */
class WithdrawalTest extends ServiceFixture {
  @AfterEach
  void closeTheBreaker(@Autowired CircuitBreakerRegistry breakers) {
    breakers.circuitBreaker("refunds").reset();
  }

  @Test
  void theRefundFollowsTheCommitAndComesBeforeTheResponse() throws Exception {
    long id = placeOrder();
    pricing.hold("/refunds/.*");
    var response = alice.startPost(withdrawal(id), "");

    var refund = pricing.calls.await(call -> call.isTo("/refunds"));
    assertThat(refund.customer()).isEqualTo("alice");
    assertThat(count("orders where id = " + id)).isZero();
    assertThat(response).isNotDone();

    pricing.release();
    assertThat(response.get().status()).isEqualTo(204);
  }

  @Test
  void theBreakerOpensAfterThreeFailuresAndEachRefundIsLeftToBePaidByHand() {
    pricing.refuseRefunds();

    for (int i = 0; i < 5; i++) {
      assertThat(alice.post(withdrawal(placeOrder()), "").status()).isEqualTo(204);
    }

    assertThat(pricing.calls.matching(call -> call.isTo("/refunds"))).hasSize(3);
    assertThat(log.lines.matching(line -> line.message().contains("refunded by hand")))
        .hasSize(5);
  }

  private long placeOrder() {
    return alice.post("/migrated/orders", TWO_MUGS_AND_TEA).id();
  }

  private static String withdrawal(long id) {
    return "/migrated/orders/" + id + "/withdrawal";
  }
}
