package dev.loopbridge.spring;

import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.spring.TransactionFixture.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.loopbridge.Async;
import dev.loopbridge.Coroutine;
import io.github.resilience4j.circuitbreaker.annotation.CircuitBreaker;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.support.WebClientAdapter;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;
import reactor.core.publisher.Mono;

class HttpInterfaceTest extends WebFixture {
  public interface Stock {
    @GetExchange("/stock")
    String plain();

    @GetExchange("/stock")
    void withoutResult();

    @GetExchange("/stock")
    Mono<String> reactive();

    default String awaiting() throws Exception {
      return await(reactive());
    }
  }

  /** Its advice gives it a second proxy. */
  public interface GuardedStock {
    @GetExchange("/stock")
    @CircuitBreaker(name = "stock", fallbackMethod = "fallback")
    String plain();

    default String indirect() {
      return plain();
    }

    default String fallback(Throwable failure) {
      return "fallback";
    }
  }

  @RestController
  static class Clients {
    @Autowired
    ApplicationContext application;

    @Autowired
    Trace trace;

    @GetMapping("/stock")
    String stock() {
      return "in stock";
    }

    @Bean
    Stock stockClient() {
      return clientOf(Stock.class);
    }

    @Bean
    GuardedStock guardedStockClient() {
      return clientOf(GuardedStock.class);
    }

    private <T> T clientOf(Class<T> type) {
      WebClient web = WebClient.builder()
          .filter((request, next) -> {
            trace.add("sent");
            URI url =
                URI.create("http://127.0.0.1:" + Client.of(application).port() + request.url());
            return next.exchange(ClientRequest.from(request).url(url).build());
          })
          .build();
      return HttpServiceProxyFactory.builderFor(WebClientAdapter.create(web))
          .build()
          .createClient(type);
    }
  }

  @Autowired
  Stock stock;

  @Test
  void plainMethodIsRefusedBeforeAnythingIsSent(@Autowired GuardedStock guarded) {
    for (Coroutine.OfVoid call : List.<Coroutine.OfVoid>of(
        stock::plain, stock::withoutResult, guarded::plain, guarded::indirect)) {
      assertThatIllegalStateException()
          .isThrownBy(() -> run(call))
          .withMessageContainingAll("Stock.", "HTTP interface", "Mono", "toThread");
    }

    assertThat(trace.all()).isEmpty();
  }

  @Test
  void monoMethodIsAwaited() throws Exception {
    run(() -> assertThat(stock.awaiting()).isEqualTo("in stock"));
  }

  @Test
  void plainMethodWorksWhereverBlockingLosesNoContext() throws Exception {
    assertThat(stock.plain()).isEqualTo("in stock");
    assertThat(Async.run(stock::plain)).isEqualTo("in stock");
    run(() -> assertThat(toThread(stock::plain)).isEqualTo("in stock"));
  }
}
