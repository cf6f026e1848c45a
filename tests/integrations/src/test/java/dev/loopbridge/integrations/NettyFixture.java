package dev.loopbridge.integrations;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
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
  final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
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
