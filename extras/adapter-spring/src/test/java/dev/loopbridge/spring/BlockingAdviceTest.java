package dev.loopbridge.spring;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.spring.HandlerTest.later;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.loopbridge.Async;
import dev.loopbridge.Coroutine;
import io.r2dbc.spi.ConnectionFactories;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.EnableRetry;
import org.springframework.retry.annotation.Retryable;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Mono;

class BlockingAdviceTest {
  @Configuration(proxyBeanMethods = false)
  @EnableCaching(proxyTargetClass = true)
  @EnableRetry(proxyTargetClass = true)
  @EnableTransactionManagement(proxyTargetClass = true)
  @Import(Prices.class)
  static class Application {
    @Bean
    CacheManager caches() {
      return new ConcurrentMapCacheManager();
    }

    @Bean
    ReactiveTransactionManager transactions() {
      return new R2dbcTransactionManager(ConnectionFactories.get("r2dbc:h2:mem:///prices"));
    }
  }

  static class Prices {
    @Autowired
    Trace trace;

    @Cacheable("plain")
    public String cached() throws Exception {
      trace.add("ran");
      return later("price");
    }

    @Cacheable(cacheNames = "locked", sync = true)
    public String locked() throws Exception {
      trace.add("ran");
      return "price";
    }

    @Cacheable(cacheNames = "computed", sync = true)
    public String computed() {
      trace.add("ran");
      return "price";
    }

    @Cacheable(cacheNames = "sleeping", sync = true)
    public String sleeping() {
      sleep(Duration.ofMillis(1));
      return "price";
    }

    @Cacheable(cacheNames = "wrapped", sync = true)
    public Mono<String> wrapped() {
      return mono(() -> {
        trace.add("ran");
        return later("price");
      });
    }

    @Retryable(backoff = @Backoff(1))
    public void retried() throws Exception {
      trace.add("ran");
    }

    @Retryable
    public int retriedRate() {
      return 1;
    }

    @Retryable(backoff = @Backoff(1))
    @Transactional
    public void retriedTransaction() {
      trace.add("ran");
    }
  }

  private final ConfigurableApplicationContext beans = Beans.start(Application.class);
  private final Prices prices = beans.getBean(Prices.class);
  private final Trace trace = beans.getBean(Trace.class);

  @AfterEach
  void stop() {
    beans.close();
  }

  @Test
  void ordinaryCacheServesASuspendingMethod() throws Exception {
    assertThat(Async.run(() -> prices.cached() + prices.cached())).isEqualTo("priceprice");
    assertThat(trace.all()).containsExactly("ran");
  }

  @Test
  void synchronizedCacheOnASuspendingMethodIsRefusedBeforeItRuns() {
    assertThatIllegalStateException()
        .isThrownBy(() -> Async.run(prices::locked))
        .withMessageContainingAll("Prices.locked()", "Remove sync = true");
    assertThat(trace.all()).isEmpty();
  }

  @Test
  void methodThatSuspendsWithoutDeclaringItIsRefusedWhenItTries() {
    assertThatIllegalStateException()
        .isThrownBy(() -> Async.run(prices::sleeping))
        .withMessageContainingAll("Prices.sleeping()", "Remove sync = true");
  }

  @Test
  void synchronizedCacheServesAMethodThatNeverSuspends() throws Exception {
    assertThat(Async.run(() -> prices.computed() + prices.computed())).isEqualTo("priceprice");
    assertThat(trace.all()).containsExactly("ran");
  }

  @Test
  void methodThatNeverSuspendsGivesNoOtherTaskATurn() throws Exception {
    int[] total = {0};
    Coroutine.OfVoid add = () -> {
      for (int i = 0; i < 1000; i++) {
        total[0] += prices.computed().length() + prices.retriedRate();
      }
    };

    TransactionFixture.run(() -> {
      createTask(add);
      createTask(add);
    });

    assertThat(total[0]).isEqualTo(2000 * 6);
  }

  @Test
  void synchronizedCacheServesTwoTasksThroughAMono() throws Exception {
    Coroutine<String> price = () -> awaitSingle(prices.wrapped());

    assertThat(Async.<String>run(() -> zip(price, price, String::concat))).isEqualTo("priceprice");
    assertThat(trace.all()).containsExactly("ran");
  }

  @Test
  void blockingCodeCanStillCallTheSameMethod() throws Exception {
    assertThat(prices.locked()).isEqualTo("price");
    assertThat(Async.run(() -> toThread(prices::locked))).isEqualTo("price");
    assertThat(trace.all()).containsExactly("ran");
  }

  @Test
  void transactionSuspendsSoItIsRefusedUnderARetry() {
    assertThatIllegalStateException()
        .isThrownBy(() -> Async.run(prices::retriedTransaction))
        .withMessageContainingAll("Prices.retriedTransaction()", "@Retryable", "retryWhen");
    assertThat(trace.all()).isEmpty();
  }

  @Test
  void springRetryIsRefusedBeforeItRuns() {
    assertThatIllegalStateException()
        .isThrownBy(() -> Async.run(prices::retried))
        .withMessageContainingAll("Prices.retried()", "@Retryable", "retryWhen");
    assertThat(trace.all()).isEmpty();
  }
}
