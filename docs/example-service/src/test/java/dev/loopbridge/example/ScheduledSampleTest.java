package dev.loopbridge.example;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.spring.Suspending;
import dev.loopbridge.spring.autoconfigure.LoopbridgeAutoConfiguration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

/** The scheduled method of docs/spring.md. */
class ScheduledSampleTest extends ServiceFixture {
  @EnableScheduling
  static class Housekeeping {
    @Autowired
    DatabaseClient db;

    // sample: suspending-scheduled
    @Scheduled(fixedDelayString = "1h")
    @Suspending
    @Transactional
    void dropExpiredCarts() throws Exception {
      await(db.sql("delete from carts where expires < current_date").then());
    }
    // end sample
  }

  @Test
  void jobRunsInATransaction(@Autowired ReactiveTransactionManager manager) throws Exception {
    db.sql("create table if not exists carts (expires date)").then().block();
    db.sql("delete from carts").then().block();
    db.sql("insert into carts values (date '2000-01-01'), (date '9999-01-01')")
        .then()
        .block();

    try (var beans = new AnnotationConfigApplicationContext()) {
      beans.getBeanFactory().registerSingleton("db", db);
      beans.getBeanFactory().registerSingleton("transactionManager", manager);
      beans.register(Housekeeping.class, Transactions.class, LoopbridgeAutoConfiguration.class);
      beans.refresh();

      assertThat(transactions.endings.awaitFirst()).isEqualTo(TransactionWatcher.Ending.COMMIT);
    }
    assertThat(count("carts")).isEqualTo(1);
  }

  @EnableTransactionManagement
  static class Transactions {}
}
