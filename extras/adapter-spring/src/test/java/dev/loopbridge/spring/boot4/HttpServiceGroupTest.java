package dev.loopbridge.spring.boot4;

import static dev.loopbridge.reactor.ReactorBridge.mono;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.loopbridge.spring.autoconfigure.LoopbridgeAutoConfiguration;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.web.reactive.function.client.support.WebClientHttpServiceGroupConfigurer;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.registry.HttpServiceGroup.ClientType;
import org.springframework.web.service.registry.ImportHttpServices;
import reactor.core.publisher.Mono;

/** The HTTP interface beans that Spring Framework 7 declares for an application. */
class HttpServiceGroupTest {
  interface Stock {
    @GetExchange("/stock")
    String count();
  }

  @ImportHttpServices(types = Stock.class, clientType = ClientType.WEB_CLIENT)
  static class Application {
    @Bean
    WebClientHttpServiceGroupConfigurer sendNothing() {
      return groups ->
          groups.forEachClient((group, client) -> client.exchangeFunction(request -> Mono.empty()));
    }
  }

  @Test
  void plainMethodIsRefused() {
    try (var beans = new AnnotationConfigApplicationContext(
        Application.class, LoopbridgeAutoConfiguration.class)) {
      Stock stock = beans.getBean(Stock.class);

      assertThatIllegalStateException()
          .isThrownBy(() -> mono(stock::count).block())
          .withMessageContaining("Stock.count() is a method of an HTTP interface");
    }
  }
}
