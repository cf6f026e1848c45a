package dev.loopbridge.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;

/** An HTTP client of one application. It gives each response as its status, a space and its body. */
record Client(int port) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static Client of(ApplicationContext application) {
    return new Client(
        application.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
  }

  String get(String path, String... headers) {
    return startGet(path, headers).join();
  }

  CompletableFuture<String> startGet(String path, String... headers) {
    return send(headers.length == 0 ? request(path) : request(path).headers(headers));
  }

  String post(String path, String json) {
    return send(request(path)
            .header("Content-Type", "application/json")
            .POST(BodyPublishers.ofString(json)))
        .join();
  }

  HttpResponse<Stream<String>> stream(String path) throws Exception {
    return HTTP.send(request(path).build(), BodyHandlers.ofLines());
  }

  /** Sends a GET on a socket of its own, which the test can close at any moment. */
  Socket dial(String path) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    String request = "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
        .timeout(Trace.PATIENCE);
  }

  private static CompletableFuture<String> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), BodyHandlers.ofString())
        .thenApply(response -> (response.statusCode() + " " + response.body()).strip());
  }
}
