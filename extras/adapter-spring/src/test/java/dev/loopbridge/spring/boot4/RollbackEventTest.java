package dev.loopbridge.spring.boot4;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loopbridge.Async;
import dev.loopbridge.Coroutine;
import dev.loopbridge.spring.autoconfigure.LoopbridgeAutoConfiguration;
import io.r2dbc.spi.ConnectionFactories;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.MethodRollbackEvent;
import reactor.core.publisher.Mono;

/** The event that came with Spring Framework 7. */
class RollbackEventTest {
  @EnableTransactionManagement
  static class Application {
    final List<String> events = new ArrayList<>();

    @Bean
    R2dbcTransactionManager manager() {
      return new R2dbcTransactionManager(ConnectionFactories.get("r2dbc:h2:mem:///rollbacks"));
    }

    @EventListener
    void on(MethodRollbackEvent event) {
      events.add(
          event.getFailure().getMessage() + ", new: " + event.getTransaction().isNewTransaction());
    }
  }

  static class Service {
    @Transactional
    void plain(Coroutine.OfVoid block) throws Exception {
      block.await();
    }

    @Transactional
    Mono<Void> reactive(Coroutine.OfVoid block) {
      return mono(block);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void eachMethodThatAFailureRollsBackPublishesIt(boolean plain) {
    try (var beans = new AnnotationConfigApplicationContext(
        Application.class, Service.class, LoopbridgeAutoConfiguration.class)) {
      Service service = beans.getBean(Service.class);
      Coroutine.OfVoid fail = () -> await(Mono.error(new ArithmeticException("broken")));
      Coroutine.OfVoid nested = plain
          ? () -> service.plain(() -> service.plain(fail))
          : () -> await(service.reactive(() -> await(service.reactive(fail))));

      assertThatThrownBy(() -> Async.run(nested)).isInstanceOf(ArithmeticException.class);

      assertThat(beans.getBean(Application.class).events)
          .containsExactly("broken, new: false", "broken, new: true");
    }
  }
}
