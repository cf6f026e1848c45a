package dev.loopbridge.example;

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
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.http.HttpHeaders;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An HTTP client of the service. It does not use Netty, so any leaked buffer is the server's. */
record Customer(int port, String name, String key, String traceId) {
  record Response(int status, String body) {
    JsonNode json() {
      return JsonMapper.shared().readTree(body);
    }

    long id() {
      return json().required("id").asLong();
    }

    /** The status and detail of an error response. */
    String problem() {
      return status + " " + json().required("detail").asString();
    }
  }

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  Customer(int port, String name, String traceId) {
    this(port, name, name + "-key", traceId);
  }

  Response get(String path) {
    return startGet(path).join();
  }

  Response post(String path, String body) {
    return startPost(path, body).join();
  }

  CompletableFuture<Response> startGet(String path) {
    return send(request(path));
  }

  CompletableFuture<Response> startPost(String path, String body) {
    return send(request(path).POST(BodyPublishers.ofString(body)));
  }

  /** Returns a response's lines as they arrive. */
  Stream<String> stream(String path) throws IOException, InterruptedException {
    return HTTP.send(request(path).build(), BodyHandlers.ofLines()).body();
  }

  /** Sends a request on a socket of its own, which the test can close at any moment. */
  Socket dial(String method, String path, String body) throws IOException {
    return dial(method, path, body, body.length());
  }

  /** As above, for a body that may be cut short of its declared length. */
  Socket dial(String method, String path, String body, int length) throws IOException {
    var text = new StringBuilder(method + " " + path + " HTTP/1.1\r\nHost: localhost\r\n");
    headers().forEach((header, value) -> text.append(header + ": " + value + "\r\n"));
    text.append("Content-Length: " + length + "\r\n\r\n" + body);
    var socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.getOutputStream().write(text.toString().getBytes(UTF_8));
    return socket;
  }

  private HttpRequest.Builder request(String path) {
    var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    headers().forEach(request::header);
    return request.timeout(Journal.PATIENCE);
  }

  private Map<String, String> headers() {
    return Map.of(
        "Authorization",
        "Basic " + HttpHeaders.encodeBasicAuth(name, key, UTF_8),
        "Content-Type",
        "application/json",
        "X-Trace-Id",
        traceId);
  }

  private static CompletableFuture<Response> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), BodyHandlers.ofString()).thenApply(Customer::response);
  }

  private static Response response(HttpResponse<String> raw) {
    return new Response(raw.statusCode(), raw.body());
  }
}
