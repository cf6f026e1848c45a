package dev.loopbridge.samples;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.forEachConcurrent;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static java.net.http.HttpResponse.BodyHandlers.ofFile;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static reactor.adapter.JdkFlowAdapter.flowPublisherToFlux;

import dev.loopbridge.Task;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

class HttpRecipeTest {
  private static final String CHUNK = "x".repeat(10_000);

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Map<URI, Integer> saved = new HashMap<>();
  private final AtomicInteger started = new AtomicInteger();
  private final Sinks.Empty<Void> fourHaveStarted = Sinks.empty();
  private final CompletableFuture<Boolean> aborted = new CompletableFuture<>();
  private final DisposableServer server = HttpServer.create()
      .host("127.0.0.1")
      .port(0)
      .route(routes -> routes
          .get("/file/{n}", (request, response) -> {
            if (started.incrementAndGet() == 4) {
              fourHaveStarted.tryEmitEmpty();
            }
            return response.sendString(
                fourHaveStarted.asMono().thenMany(Flux.just(CHUNK).repeat(9)));
          })
          .get(
              "/endless",
              (request, response) -> response.sendString(
                  Flux.just(CHUNK).repeat().doOnCancel(() -> aborted.complete(true)))))
      .bindNow();

  @AfterEach
  void stopTheServer() {
    server.disposeNow();
  }

  @Test
  void fourDownloadsRunAtOnceAndAllArriveWhole() throws Exception {
    List<URI> uris = IntStream.range(0, 9).mapToObj(n -> uri("/file/" + n)).toList();

    run(() -> download(uris));

    assertThat(saved.values()).hasSize(9).containsOnly(100_000);
  }

  @Test
  void withoutReactorEachFileIsSavedWhole(@TempDir Path directory) throws Exception {
    Map<URI, Path> files = new HashMap<>();
    IntStream.range(0, 9).forEach(n -> files.put(uri("/file/" + n), directory.resolve("file" + n)));
    List<URI> uris = List.copyOf(files.keySet());

    run(() -> {
      // sample: recipe-http-plain
      forEachConcurrent(uris, 4, uri -> {
        HttpRequest request = HttpRequest.newBuilder(uri).build();
        withTimeout(ofSeconds(30), () -> await(client.sendAsync(request, ofFile(files.get(uri)))));
      });
      // end sample
    });

    assertThat(files.values()).allSatisfy(file -> assertThat(file).hasSize(100_000));
  }

  @Test
  void aCancelAbortsADownload() throws Exception {
    run(() -> {
      Task<Void> endless = createTask(() -> download(List.of(uri("/endless"))));
      while (saved.isEmpty()) {
        sleep(ofMillis(1));
      }
      endless.cancel();
    });

    assertTrue(aborted.join());
  }

  private void download(List<URI> uris) throws Exception {
    // sample: recipe-http
    forEachConcurrent(uris, 4, uri -> {
      HttpRequest request = HttpRequest.newBuilder(uri).build();
      Flux<List<ByteBuffer>> body = Mono.fromFuture(
              () -> client.sendAsync(request, BodyHandlers.ofPublisher()))
          .flatMapMany(response -> flowPublisherToFlux(response.body()));
      forEach(body, buffers -> save(uri, buffers));
    });
    // end sample
  }

  private void save(URI uri, List<ByteBuffer> buffers) {
    buffers.forEach(buffer -> saved.merge(uri, buffer.remaining(), Integer::sum));
  }

  private URI uri(String path) {
    return URI.create("http://127.0.0.1:" + server.port() + path);
  }
}
