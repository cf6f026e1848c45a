package dev.loopbridge.example.pricing;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.http.server.HttpServerRoutes;
import tools.jackson.databind.json.JsonMapper;

/** A pricing API with fixed data, on a loopback port of its own. */
@Component
public final class PricingStub implements AutoCloseable {
  private static final List<Price> PRICES = List.of(
      new Price("kettle", 4000),
      new Price("mug", 900),
      new Price("spoon", 200),
      new Price("tea", 600),
      new Price("teapot", 2500));
  private static final int PAGE_SIZE = 2;
  private static final int STOCK = 100;
  private static final Duration SALE_STEP = Duration.ofMillis(100);

  private final DisposableServer server;

  PricingStub(@Value("${pricing.stub-port:0}") int port) {
    server = HttpServer.create().host("127.0.0.1").port(port).handle(routes()).bindNow();
  }

  public String url() {
    return "http://127.0.0.1:" + server.port();
  }

  @Override
  public void close() {
    server.disposeNow();
  }

  public static HttpServerRoutes routes() {
    return HttpServerRoutes.newRoutes()
        .get("/prices/{sku}", product(Function.identity()))
        .get("/stock/{sku}", product(price -> STOCK))
        .get("/shipping/{grams}", (in, out) -> json(out, 300 + number(in, "grams") / 10))
        .get("/pages/{number}", (in, out) -> json(out, page(number(in, "number"))))
        .get("/sales/{sku}", (in, out) -> withPrice(in, out, price -> sale(out, price)))
        .post("/reservations/{sku}/{quantity}", PricingStub::reserve)
        .post("/refunds/{cents}", (in, out) -> out.status(204).send());
  }

  private static PricePage page(int number) {
    int from = number * PAGE_SIZE;
    int to = Math.min(from + PAGE_SIZE, PRICES.size());
    return new PricePage(number, PRICES.subList(from, to), to == PRICES.size());
  }

  private static Publisher<Void> sale(HttpServerResponse out, Price regular) {
    Flux<String> lines = Flux.just(90, 80, 70)
        .delayElements(SALE_STEP)
        .map(percent -> new Price(regular.sku(), regular.cents() * percent / 100))
        .map(price -> JsonMapper.shared().writeValueAsString(price) + "\n");
    return out.header("Content-Type", "application/x-ndjson").sendString(lines);
  }

  private static Publisher<Void> reserve(HttpServerRequest in, HttpServerResponse out) {
    return number(in, "quantity") <= STOCK
        ? out.status(204).send()
        : out.status(409).sendString(Mono.just("too little " + in.param("sku")));
  }

  private static BiFunction<HttpServerRequest, HttpServerResponse, Publisher<Void>> product(
      Function<Price, ?> answer) {
    return (in, out) -> withPrice(in, out, price -> json(out, answer.apply(price)));
  }

  private static Publisher<Void> withPrice(
      HttpServerRequest in, HttpServerResponse out, Function<Price, Publisher<Void>> respond) {
    return PRICES.stream()
        .filter(price -> price.sku().equals(in.param("sku")))
        .findAny()
        .map(respond)
        .orElseGet(() -> out.status(404).sendString(Mono.just("no " + in.param("sku"))));
  }

  private static Publisher<Void> json(HttpServerResponse out, Object value) {
    return out.header("Content-Type", "application/json")
        .sendString(Mono.just(JsonMapper.shared().writeValueAsString(value)));
  }

  private static int number(HttpServerRequest in, String name) {
    return Integer.parseInt(requireNonNull(in.param(name)));
  }
}
