package dev.loopbridge.integrations;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.rxjava.RxBridge.completable;

import dev.loopbridge.EventLoop;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Scope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;

/** A program that runs many traces at once, and prints where code had a span that was not its own. */
final class UnderOpenTelemetry {
  private static final int TRACES = 50;
  private static final Set<String> PLACES = ConcurrentHashMap.newKeySet();
  private static final Map<String, Integer> WRONG = new ConcurrentSkipListMap<>();

  private UnderOpenTelemetry() {}

  public static void main(String[] arguments) {
    DisposableServer server = HttpServer.create()
        .host("127.0.0.1")
        .port(0)
        .handle((request, response) -> {
          SpanContext span = current();
          return response.sendString(mono(() -> {
            visit("a handler", span);
            return current().getTraceId();
          }));
        })
        .bindNow();
    HttpClient client = HttpClient.create().remoteAddress(server::address);
    EventLoop shared = EventLoop.create();

    traceEach(span -> mono(() -> visit("mono", span)).toFuture());
    traceEach(span -> flux(out -> visit("flux", span)).then().toFuture());
    traceEach(span -> mono(shared, () -> visit("a shared loop", span)).toFuture());
    traceEach(span ->
        completable(() -> visit("RxJava", span)).toCompletionStage("done").toCompletableFuture());
    traceEach(span -> mono(() -> {
          String trace =
              await(client.get().uri("/").responseContent().aggregate().asString());
          note("the trace of a call", trace.equals(span.getTraceId()));
          note("after a call", span.equals(current()));
        })
        .toFuture());
    traceEach(span -> mono(() -> {
          Span child = newSpan();
          try (Scope scope = child.makeCurrent()) {
            createTask(() -> note("under a child", child.getSpanContext().equals(current())))
                .await();
          }
          note("after a child", span.equals(current()));
        })
        .toFuture());
    server.disposeNow();

    System.out.println("Micrometer: "
        + (ClassLoader.getSystemResource("io/micrometer/context/ContextRegistry.class") != null));
    System.out.println("Places: " + PLACES.size());
    System.out.println("Wrong spans: " + WRONG);
  }

  private static void visit(String builder, SpanContext span) throws Exception {
    boolean atFirst = span.isValid() && span.equals(current());
    sleep(Duration.ofMillis(1));
    await(Mono.delay(Duration.ofMillis(1)));
    note(builder + ": body", atFirst && span.equals(current()));
    note(builder + ": task", span.equals(createTask(UnderOpenTelemetry::current).await()));
    note(builder + ": toThread", span.equals(toThread(UnderOpenTelemetry::current)));
  }

  /** Starts each piece of work under a span of its own, and then waits for them all. */
  private static void traceEach(Function<SpanContext, CompletableFuture<?>> start) {
    List<CompletableFuture<?>> running = new ArrayList<>();
    for (int i = 0; i < TRACES; i++) {
      Span span = newSpan();
      try (Scope scope = span.makeCurrent()) {
        running.add(start.apply(span.getSpanContext()));
      }
    }
    running.forEach(CompletableFuture::join);
  }

  private static Span newSpan() {
    return GlobalOpenTelemetry.getTracer("test").spanBuilder("work").startSpan();
  }

  private static SpanContext current() {
    return Span.current().getSpanContext();
  }

  private static void note(String place, boolean right) {
    PLACES.add(place);
    if (!right) {
      WRONG.merge(place, 1, Integer::sum);
    }
  }
}
