package dev.loopbridge.example.pricing;

import dev.loopbridge.example.Caller;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The pricing API. Each call names the customer and the trace that its subscriber's Context has. */
@Component
public class PricingClient {
  private final WebClient http;

  PricingClient(
      WebClient.Builder builder, @Value("${pricing.url:#{pricingStub.url()}}") String url) {
    this.http = builder
        .baseUrl(url)
        .filter(ExchangeFilterFunction.ofRequestProcessor(PricingClient::identify))
        .build();
  }

  public Mono<Price> price(String sku) {
    return get("/prices/{sku}", sku).bodyToMono(Price.class);
  }

  public Mono<PricePage> page(int number) {
    return get("/pages/{number}", number).bodyToMono(PricePage.class);
  }

  /** Emits each price of a flash sale as it takes effect, and completes when the sale ends. */
  public Flux<Price> sale(String sku) {
    return get("/sales/{sku}", sku).bodyToFlux(Price.class);
  }

  public Mono<Integer> stock(String sku) {
    return get("/stock/{sku}", sku).bodyToMono(Integer.class);
  }

  public Mono<Long> shippingCents(int grams) {
    return get("/shipping/{grams}", grams).bodyToMono(Long.class);
  }

  /** Fails with 409 Conflict when the stock is too small. */
  public Mono<Void> reserve(String sku, int quantity) {
    return http.post()
        .uri("/reservations/{sku}/{quantity}", sku, quantity)
        .retrieve()
        .bodyToMono(Void.class);
  }

  public Mono<Void> refund(long cents) {
    return http.post().uri("/refunds/{cents}", cents).retrieve().bodyToMono(Void.class);
  }

  private WebClient.ResponseSpec get(String template, Object variable) {
    return http.get().uri(template, variable).retrieve();
  }

  private static Mono<ClientRequest> identify(ClientRequest request) {
    return Mono.zip(
        Caller.name(),
        Caller.traceId(),
        (customer, traceId) -> ClientRequest.from(request)
            .header("X-Customer", customer)
            .header(Caller.TRACE_HEADER, traceId)
            .build());
  }
}
