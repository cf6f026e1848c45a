package dev.loopbridge.example;

import dev.loopbridge.example.pricing.PricingStub;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.http.server.HttpServerRoutes;

/** The pricing stub, behind a front that records calls and can hold or refuse them. */
final class PricingSpy implements AutoCloseable {
  record Call(String path, String customer, String traceId, long nanoTime) {
    boolean isTo(String pathPrefix) {
      return path.startsWith(pathPrefix);
    }
  }

  /** What one test arranges and observes. */
  static final class Script {
    final Journal<Call> calls = new Journal<>();
    /** Calls whose connection the service closed before the answer was complete. */
    final Journal<Call> abandoned = new Journal<>();

    private final String traceId;
    private final Sinks.Empty<Void> released = Sinks.empty();
    private final AtomicInteger outages = new AtomicInteger();
    private volatile String heldPaths = "";
    private volatile String refusedPaths = "/prices";

    private Script(String traceId) {
      this.traceId = traceId;
    }

    /** Leaves calls whose path matches {@code regex} unanswered until {@link #release}. */
    void hold(String regex) {
      heldPaths = regex;
    }

    void release() {
      released.tryEmitEmpty().orThrow();
    }

    /** Answers the next {@code count} requests for a price with 503. */
    void refusePrices(int count) {
      outages.set(count);
    }

    /** Answers every request for a refund with 503. */
    void refuseRefunds() {
      refusedPaths = "/refunds";
      outages.set(Integer.MAX_VALUE);
    }

    private Mono<Void> serve(Call call, HttpServerResponse out, Mono<Void> answer) {
      if (call.isTo(refusedPaths) && outages.getAndDecrement() > 0) {
        calls.add(call);
        return out.status(503).sendString(Mono.just("try later")).then();
      }
      Mono<Void> gate = call.path().matches(heldPaths) ? released.asMono() : Mono.empty();
      calls.add(call);
      return gate.then(answer).doOnCancel(() -> abandoned.add(call));
    }
  }

  private final HttpServerRoutes stub = PricingStub.routes();
  private volatile Script script = new Script("");
  private final DisposableServer server =
      HttpServer.create().host("127.0.0.1").port(0).handle(this::serve).bindNow();

  String url() {
    return "http://127.0.0.1:" + server.port();
  }

  /** Starts a script for calls whose trace id begins so. An earlier test's stragglers miss it. */
  Script follow(String traceId) {
    script = new Script(traceId);
    return script;
  }

  @Override
  public void close() {
    server.disposeNow();
  }

  private Mono<Void> serve(HttpServerRequest in, HttpServerResponse out) {
    var headers = in.requestHeaders();
    var call =
        new Call(in.uri(), headers.get("X-Customer"), headers.get("X-Trace-Id"), System.nanoTime());
    Mono<Void> answer = Mono.defer(() -> Mono.from(stub.apply(in, out)));
    Script current = script;
    return call.traceId().startsWith(current.traceId) ? current.serve(call, out, answer) : answer;
  }
}
