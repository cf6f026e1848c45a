package dev.loopbridge.tour;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import reactor.core.publisher.Mono;

/** A small HTTP server on the loopback interface, and a reactive client for it. */
final class Shop implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final HttpClient client = HttpClient.newHttpClient();

  Shop() throws IOException {
    serve("/users/7", "ada");
    serve("/orders/ada", "3");
    serve("/credit/ada", "120");
    server.start();
  }

  Mono<String> get(String path) {
    URI uri = URI.create("http://localhost:" + server.getAddress().getPort() + path);
    HttpRequest request = HttpRequest.newBuilder(uri).build();
    return Mono.fromFuture(() -> client.sendAsync(request, BodyHandlers.ofString()))
        .map(HttpResponse::body);
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(String path, String answer) {
    byte[] body = answer.getBytes(UTF_8);
    server.createContext(path, exchange -> {
      try (exchange) {
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
      }
    });
  }
}
