package dev.loopbridge.example;

import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.springframework.security.core.context.ReactiveSecurityContextHolder.withAuthentication;

import dev.loopbridge.Coroutine;
import dev.loopbridge.example.orders.Item;
import dev.loopbridge.example.orders.MigratedOrders;
import dev.loopbridge.example.orders.Order;
import dev.loopbridge.test.CoroutineTest;
import java.util.List;
import java.util.NoSuchElementException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.util.context.Context;

/** {@code @CoroutineTest} with {@code @SpringBootTest}, WebTestClient and a plain transactional service. */
@CoroutineTest
class CoroutineSampleTest extends ServiceFixture {
  @Autowired
  MigratedOrders orders;

  @Autowired
  ApplicationContext application;

  private long ordersBefore;

  @BeforeEach
  void countOrders() throws Exception {
    ordersBefore = orderCount();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whatAPlainMethodCommitsIsSeenThroughWebTestClient(boolean overHttp) throws Exception {
    Order order = asAlice(() -> orders.place(List.of(new Item("mug", 2))));

    WebTestClient.Builder client = overHttp
        ? WebTestClient.bindToServer().baseUrl("http://127.0.0.1:" + port)
        : WebTestClient.bindToApplicationContext(application).configureClient();
    client
        .responseTimeout(Journal.PATIENCE)
        .build()
        .get()
        .uri("/migrated/orders/{id}", order.id())
        .headers(headers -> headers.setBasicAuth("alice", "alice-key"))
        .exchange()
        .expectBody(Order.class)
        .isEqualTo(order);
    assertEquals(ordersBefore + 1, orderCount());
  }

  @Test
  void aPlainMethodThatFailsRollsBack() throws Exception {
    assertThrows(
        WebClientResponseException.NotFound.class,
        () -> asAlice(() -> orders.place(List.of(new Item("mug", 1), new Item("anvil", 1)))));

    assertEquals(ordersBefore, orderCount());
  }

  @Test
  void aTransactionalMethodNeedsNoContext() {
    // With no caller, it fails inside its transaction.
    assertThrows(NoSuchElementException.class, () -> orders.place(List.of()));

    assertThat(transactions.endings.all()).containsExactly(TransactionWatcher.Ending.ROLLBACK);
  }

  private <T> T asAlice(Coroutine<T> call) throws Exception {
    Context alice = withAuthentication(new TestingAuthenticationToken("alice", "key"))
        .put(Caller.TRACE_ID, traceId);
    return within(block -> block.contextWrite(alice), call);
  }

  private long orderCount() throws Exception {
    return awaitSingle(
        db.sql("select count(*) from orders").mapValue(Long.class).one());
  }
}
