package dev.loopbridge.integrations.buffers;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.context;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.AsyncFunction;
import dev.loopbridge.Coroutine;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.resources.ConnectionProvider;

/** A server on loopback and its client. Fails any test that leaks a buffer or frees one twice. */
abstract class NettyFixture {
  static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final String LOOPBACK = "127.0.0.1";

  final CountingAllocator allocator = new CountingAllocator();

  @SuppressWarnings("deprecation") // Netty 4.1 does not have its replacement.
  final EventLoopGroup loop = new NioEventLoopGroup(1);

  private final ConnectionProvider connections = ConnectionProvider.create("test", 16);
  private DisposableServer server;

  interface Handler extends BiFunction<HttpServerRequest, HttpServerResponse, Publisher<Void>> {}

  HttpClient serve(Handler handler) {
    return serve(allocator, handler);
  }

  HttpClient serve(ByteBufAllocator buffers, Handler handler) {
    server = HttpServer.create()
        .host(LOOPBACK)
        .port(0)
        .runOn(loop)
        .childOption(ChannelOption.ALLOCATOR, buffers)
        .handle(handler)
        .bindNow();
    return HttpClient.create(connections)
        .remoteAddress(server::address)
        .runOn(loop)
        .option(ChannelOption.ALLOCATOR, buffers);
  }

  /** Opens a connection on which the test chooses where each packet ends. */
  Socket connect() throws IOException {
    Socket socket = new Socket();
    socket.connect(server.address());
    socket.setTcpNoDelay(true);
    socket.setSoTimeout((int) PATIENCE.toMillis());
    return socket;
  }

  static void write(Socket socket, String packet) throws IOException {
    socket.getOutputStream().write(packet.getBytes(US_ASCII));
  }

  /** Returns what the server sends, up to {@code end} or until it closes the connection. */
  static String readUntil(Socket socket, String end) throws IOException {
    StringBuilder text = new StringBuilder();
    int next;
    while (text.indexOf(end) < 0 && (next = socket.getInputStream().read()) >= 0) {
      text.append((char) next);
    }
    return text.toString();
  }

  /** Sends each part as a chunk of its own, and returns the response. */
  static Mono<String> post(HttpClient client, Flux<String> parts) {
    return client
        .post()
        .uri("/")
        .send((request, out) -> out.sendString(parts))
        .responseSingle((response, body) -> body.asString())
        .defaultIfEmpty("no body");
  }

  /** Returns the parts of a body that no other request has. */
  static Flux<String> partsOf(int request, int count) {
    return Flux.range(0, count).map(part -> "<" + request + "." + part + ">");
  }

  static Mono<String> joined(Flux<String> parts) {
    return parts.reduce(String::concat);
  }

  /** Sends requests, 16 at a time, and counts the responses that differ from their request. */
  static long wrongEchoes(HttpClient client, int requests) {
    return Flux.range(0, requests)
        .flatMap(
            id -> Mono.zip(
                post(client, partsOf(id, 5)).onErrorReturn("failed"), joined(partsOf(id, 5))),
            16)
        .filter(echo -> !echo.getT1().equals(echo.getT2()))
        .count()
        .block(PATIENCE);
  }

  /** Returns a Mono of {@code body}, in which {@link #letTheEventLoopGoOn} works. */
  <T> Mono<T> onThisServer(Coroutine<T> body) {
    return mono(body).contextWrite(context -> context.put(Executor.class, loop));
  }

  /** Returns once the event loop has finished the call that delivered the current item. */
  static void letTheEventLoopGoOn() throws Exception {
    await(Mono.just(1).publishOn(Schedulers.fromExecutor(context().get(Executor.class))));
  }

  static <T> String read(Iterable<T> items, AsyncFunction<T, String> toText) throws Exception {
    StringBuilder text = new StringBuilder();
    for (T item : items) {
      text.append(toText.apply(item));
    }
    return text.toString();
  }

  static String textLater(ByteBuf buffer) throws Exception {
    letTheEventLoopGoOn();
    return text(buffer);
  }

  static String text(ByteBuf buffer) {
    return buffer.toString(US_ASCII);
  }

  static String textAndRelease(ByteBuf buffer) {
    String text = text(buffer);
    buffer.release();
    return text;
  }

  /** Gives the event loop turns until {@code condition} holds, or patience runs out. */
  void turnUntil(BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos() / 4;
    do {
      loop.submit(() -> {}).syncUninterruptibly();
    } while (!condition.getAsBoolean() && System.nanoTime() < deadline);
  }

  @AfterEach
  void everyBufferWasReleasedOnce() {
    connections.disposeLater().block(PATIENCE);
    if (server != null) {
      server.disposeNow();
    }
    turnUntil(() -> allocator.live() == 0);
    loop.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
    assertThat(allocator.surplusReleases()).isEmpty();
    assertThat(allocator.live()).as("unreleased buffers").isZero();
  }
}
