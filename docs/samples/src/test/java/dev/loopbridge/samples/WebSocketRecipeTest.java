package dev.loopbridge.samples;

import static dev.loopbridge.Async.dumpTasks;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.runWithDeadline;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Task;
import dev.loopbridge.sync.AsyncQueue;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.websocket.WebsocketInbound;
import reactor.netty.http.websocket.WebsocketOutbound;

/** The WebSocket session of recipes.md, on a real server. */
class WebSocketRecipeTest {
  private final CompletableFuture<String> sessionEnd = new CompletableFuture<>();
  private Duration heartbeatPeriod = ofHours(1);
  private Duration idleLimit = ofHours(1);
  private DisposableServer server;

  // sample: recipe-websocket
  Mono<Void> session(WebsocketInbound in, WebsocketOutbound out) {
    return mono(() -> {
      AsyncIterator<String> inbox = iterate(in.aggregateFrames().receive().asString());
      AsyncQueue<String> outbox = new AsyncQueue<>(64);
      runTaskGroup(group -> {
        group.createTask("writer", () -> {
          for (String text : outbox) {
            await(out.sendString(Mono.just(text)).then());
          }
        });
        Task<Void> heartbeat = group.createDaemonTask("heartbeat", () -> {
          while (true) {
            sleep(heartbeatPeriod);
            outbox.put("ping");
          }
        });
        runWithDeadline(idleLimit, deadline -> {
          for (String text : inbox) {
            if (text.equals("bye")) {
              break;
            }
            deadline.reschedule(idleLimit);
            outbox.put(answerTo(text));
          }
        });
        heartbeat.cancel();
        outbox.close();
      });
    });
  }
  // end sample

  private static String answerTo(String text) {
    return "re: " + text;
  }

  @AfterEach
  void stopServer() {
    server.disposeNow();
  }

  @Test
  void everyAnswerIsWrittenBeforeTheSessionEnds() throws Exception {
    assertEquals(
        List.of("re: a", "re: b"), converse("a", "b", "bye").collectList().block());
    assertEquals("onComplete", sessionEnd.get());
  }

  @Test
  void aClientGetsHeartbeatsAndLeavesNoTaskBehindWhenItDisconnects() throws Exception {
    heartbeatPeriod = ofMillis(10);

    assertEquals(List.of("ping", "ping"), converse().take(2).collectList().block());

    sessionEnd.get();
    Flux.interval(ofMillis(1))
        .map(tick -> dumpTasks())
        .onBackpressureDrop()
        .filter(dump -> !dump.contains("\"writer\"") && !dump.contains("\"heartbeat\""))
        .blockFirst(ofSeconds(20));
  }

  @Test
  void aSilentClientIsDisconnected() throws Exception {
    idleLimit = ofMillis(50);

    assertEquals(List.of(), converse().collectList().block());
    assertEquals("TimeoutException", sessionEnd.get());
  }

  /** Starts the server, sends {@code texts}, and returns what comes back. */
  private Flux<String> converse(String... texts) {
    server = HttpServer.create()
        .bindAddress(() -> new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
        .route(routes -> routes.ws(
            "/",
            (in, out) -> session(in, out)
                .doOnError(error -> sessionEnd.complete(error.getClass().getSimpleName()))
                .onErrorComplete()
                .doFinally(signal -> sessionEnd.complete(signal.toString()))))
        .bindNow();
    return HttpClient.newConnection()
        .remoteAddress(server::address)
        .websocket()
        .uri("/")
        .handle((in, out) -> in.receive()
            .asString()
            .mergeWith(out.sendString(Flux.just(texts)).then().cast(String.class)));
  }
}
