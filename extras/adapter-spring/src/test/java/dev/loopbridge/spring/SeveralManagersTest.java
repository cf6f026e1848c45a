package dev.loopbridge.spring;

import static dev.loopbridge.spring.TransactionFixture.run;
import static dev.loopbridge.spring.TransactionFixture.surviving;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.Coroutine;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.ConnectionPoolConfiguration;
import io.r2dbc.spi.ConnectionFactories;
import java.io.IOException;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.TransactionManagementConfigurer;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** Two reactive databases and a blocking transaction manager, in one application. */
class SeveralManagersTest {
  @Configuration(proxyBeanMethods = false)
  @EnableTransactionManagement
  @Import({Transactions.class, Others.class})
  static class Application {
    @Bean
    ConnectionPool mainPool() {
      return newPool();
    }

    @Bean
    ConnectionPool auditPool() {
      return newPool();
    }

    @Bean
    R2dbcTransactionManager primary(ConnectionPool mainPool) {
      return new R2dbcTransactionManager(mainPool);
    }

    @Bean
    TransactionManagementConfigurer defaultManager(R2dbcTransactionManager primary) {
      return () -> primary;
    }

    @Bean
    R2dbcTransactionManager audit(ConnectionPool auditPool) {
      return new R2dbcTransactionManager(auditPool);
    }

    @Bean
    BlockingManager blocking(Trace trace) {
      return new BlockingManager(trace);
    }

    static ConnectionPool newPool() {
      String url = "r2dbc:h2:mem:///" + UUID.randomUUID() + "?options=DB_CLOSE_DELAY=-1";
      return new ConnectionPool(
          ConnectionPoolConfiguration.builder(ConnectionFactories.get(url)).build());
    }
  }

  static class Others {
    @Transactional("audit")
    void audit(Coroutine.OfVoid block) throws Exception {
      block.await();
    }

    @Transactional("blocking")
    void blocking() {}
  }

  @SuppressWarnings("serial")
  static class BlockingManager extends AbstractPlatformTransactionManager {
    private final Trace trace;

    BlockingManager(Trace trace) {
      this.trace = trace;
    }

    @Override
    protected Object doGetTransaction() {
      return new Object();
    }

    @Override
    protected void doBegin(Object transaction, TransactionDefinition definition) {
      trace.add("begin");
    }

    @Override
    protected void doCommit(DefaultTransactionStatus status) {
      trace.add("commit");
    }

    @Override
    protected void doRollback(DefaultTransactionStatus status) {
      trace.add("rollback");
    }
  }

  private final ConfigurableApplicationContext beans = Beans.start(Application.class);
  private final Transactions tx = beans.getBean(Transactions.class);
  private final Others others = beans.getBean(Others.class);
  private final Notes main = new Notes(beans.getBean("mainPool", ConnectionPool.class));
  private final Notes audit = new Notes(beans.getBean("auditPool", ConnectionPool.class));

  @AfterEach
  void noConnectionIsStillAcquired() {
    try (beans) {
      beans
          .getBeansOfType(ConnectionPool.class)
          .values()
          .forEach(TransactionFixture::waitUntilAllConnectionsAreBack);
    }
  }

  @Test
  void eachStatementStaysInTheTransactionOfItsOwnDatabase() throws Exception {
    run(() -> surviving(() -> tx.required(() -> {
      audit.write("no transaction");
      others.audit(() -> {
        audit.write("audit");
        main.write("main");
        tx.requiresNew(() -> main.write("new"));
      });
      throw new IOException();
    })));

    assertThat(audit.committed()).containsExactly("audit", "no transaction");
    assertThat(main.committed()).containsExactly("new");
  }

  @Test
  void leavingOneTransactionKeepsTheOther() throws Exception {
    run(() -> surviving(() -> others.audit(() -> tx.required(() -> {
      tx.notSupported(() -> {
        audit.write("audit");
        main.write("main");
      });
      throw new IOException();
    }))));

    assertThat(audit.committed()).isEmpty();
    assertThat(main.committed()).containsExactly("main");
  }

  @Test
  void blockingManagerWorksAsEverInACoroutineOrOutside() throws Exception {
    others.blocking();
    run(others::blocking);

    assertThat(beans.getBean(Trace.class).all())
        .containsExactly("begin", "commit", "begin", "commit");
  }
}
