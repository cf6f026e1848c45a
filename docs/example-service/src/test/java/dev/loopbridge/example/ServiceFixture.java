package dev.loopbridge.example;

import static org.springframework.boot.test.context.SpringBootTest.WebEnvironment.RANDOM_PORT;

import dev.loopbridge.example.orders.StallingStore;
import io.r2dbc.pool.ConnectionPool;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Import;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.transaction.ConfigurableTransactionManager;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One running service for all tests, with a fresh view of its calls, log and transactions. */
@SpringBootTest(
    webEnvironment = RANDOM_PORT,
    properties = {"sales.heartbeat-period=20ms", "spring.r2dbc.pool.max-size=30"})
@Import(StallingStore.class)
abstract class ServiceFixture {
  static final String TWO_MUGS_AND_TEA = """
      [{"sku":"mug","quantity":2},{"sku":"tea","quantity":1}]""";

  private static final PricingSpy SPY = new PricingSpy();

  @Value("${local.server.port}")
  int port;

  @Autowired
  DatabaseClient db;

  final String traceId = UUID.randomUUID().toString();
  PricingSpy.Script pricing;
  LogCapture log;
  TransactionWatcher transactions;
  Customer alice;

  @DynamicPropertySource
  static void callTheSpy(DynamicPropertyRegistry properties) {
    properties.add("pricing.url", SPY::url);
  }

  @BeforeEach
  void watch(@Autowired ConfigurableTransactionManager transactionManager) {
    pricing = SPY.follow(traceId);
    log = new LogCapture();
    transactions = new TransactionWatcher(transactionManager);
    alice = new Customer(port, "alice", traceId);
  }

  @AfterEach
  void stopWatching() {
    log.close();
    transactions.close();
  }

  /** The pool has no event for this, and takes a connection back a moment after its last use. */
  @AfterEach
  void noConnectionIsStillAcquired(@Autowired ConnectionPool pool) {
    Flux.interval(Duration.ZERO, Duration.ofMillis(2))
        .onBackpressureDrop()
        .filter(tick -> pool.getMetrics().orElseThrow().acquiredSize() == 0)
        .next()
        .timeout(Journal.PATIENCE, Mono.error(() -> new AssertionError("A connection has leaked")))
        .block();
  }

  /** Counts committed rows. */
  long count(String from) {
    return db.sql("select count(*) from " + from).mapValue(Long.class).one().block();
  }
}
