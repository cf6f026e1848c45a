package dev.loopbridge.integrations.buffers;

import static dev.loopbridge.Async.toThread;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.behaviour.LeakDetector;
import dev.loopbridge.rxjava.RxBridge;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.handler.codec.http.HttpContent;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServerRequest;

/** Concurrent handlers read their own bytes from Netty's real pools, through either bridge. */
@ExtendWith(LeakDetector.class)
class PooledBuffersTest extends NettyFixture {
  private static final int REQUESTS = Integer.getInteger("stress.rounds", 32);

  interface Reading {
    String bodyOf(HttpServerRequest request, Bridge bridge) throws Exception;
  }

  @SuppressWarnings("ImmutableEnumChecker")
  enum Lent {
    BUFFERS((request, bridge) -> read(bridge.iterate(request.receive()), b -> textLater(b))),
    BUFFERS_THAT_THE_READER_RELEASES((request, bridge) ->
        read(bridge.awaitList(request.receive().hide()), NettyFixture::textAndRelease)),
    HOLDERS((request, bridge) ->
        read(bridge.iterate(request.receiveContent()), part -> textLater(part.content()))),
    WHOLE((request, bridge) -> textLater(bridge.awaitFirst(request.receive().aggregate()))),
    VIEWS((request, bridge) ->
        read(bridge.iterate(request.receive().asByteBuffer()), view -> viewLater(view))),
    READ_ONLY_VIEWS((request, bridge) -> read(
        bridge.awaitList(request.receive().asByteBuffer().map(ByteBuffer::asReadOnlyBuffer)),
        view -> viewLater(view))),
    VIEW_OF_THE_WHOLE((request, bridge) ->
        viewLater(bridge.awaitFirst(request.receive().aggregate().asByteBuffer())));

    final Reading reading;

    Lent(Reading reading) {
      this.reading = reading;
    }
  }

  @SuppressWarnings("ImmutableEnumChecker")
  enum Retained {
    BY_REACTOR_NETTY((request, bridge) ->
        read(bridge.iterate(request.receive().retain()), NettyFixture::textAndRelease)),
    BY_MAP((request, bridge) ->
        read(bridge.iterate(request.receive().map(ByteBuf::retain)), b -> textAndRelease(b))),
    HOLDERS((request, bridge) -> read(
        bridge.awaitList(request.receiveContent().doOnNext(HttpContent::retain)),
        part -> textAndRelease(part.content()))),
    COPIES((request, bridge) ->
        read(bridge.iterate(request.receive().map(ByteBuf::copy)), b -> textAndRelease(b))),
    WHOLE((request, bridge) ->
        textAndRelease(bridge.awaitFirst(request.receive().aggregate().retain())));

    final Reading reading;

    Retained(Reading reading) {
      this.reading = reading;
    }
  }

  static Stream<Arguments> lent() {
    return Bridge.eachWith(Lent.values());
  }

  static Stream<Arguments> retained() {
    return Bridge.eachWith(Retained.values());
  }

  @Test
  void theUnmigratedChainReadsItsOwnBytes() {
    HttpClient client = serve(
        ByteBufAllocator.DEFAULT,
        (request, response) -> response.sendString(
            joined(request.receive().asByteBuffer().map(PooledBuffersTest::textOf))));

    assertEquals(0, wrongEchoes(client, REQUESTS));
  }

  @ParameterizedTest
  @MethodSource("lent")
  void whatIsLentKeepsItsBytes(Bridge bridge, Lent lent) {
    assertEquals(0, wrongEchoes(echo(ByteBufAllocator.DEFAULT, bridge, lent.reading), REQUESTS));
  }

  /** A real pool spoils a freed buffer's bytes only by chance, and this allocator always. */
  @ParameterizedTest
  @MethodSource("lent")
  void whatIsLentKeepsItsBytesWhenFreedMemoryIsErased(Bridge bridge, Lent lent) {
    assertEquals(0, wrongEchoes(echo(allocator, bridge, lent.reading), 2));
  }

  /** This allocator, the default of Netty 4.1, gives each slice its own count. */
  @ParameterizedTest
  @MethodSource("retained")
  void whatTheChainRetainsIsReleasedByTheReader(Bridge bridge, Retained retained) {
    HttpClient client = echo(PooledByteBufAllocator.DEFAULT, bridge, retained.reading);

    assertEquals(0, wrongEchoes(client, REQUESTS));
  }

  @ParameterizedTest
  @EnumSource
  void aClientReadsTheResponseToItsOwnRequest(Bridge bridge) {
    HttpClient client = serve(
        ByteBufAllocator.DEFAULT,
        (request, response) -> response.sendString(partsOf(request.uri().length(), 5)));

    for (int length = 1; length < 9; length++) {
      var views = client
          .get()
          .uri("/" + "a".repeat(length - 1))
          .response((head, body) -> body.asByteBuffer());
      String body =
          onThisServer(() -> read(bridge.awaitList(views), v -> viewLater(v))).block(PATIENCE);
      assertEquals(joined(partsOf(length, 5)).block(), body);
    }
  }

  @Test
  void anRxBodyReadsItsOwnBytesFromASingle() {
    HttpClient client = serve(ByteBufAllocator.DEFAULT, (request, response) -> {
      Single<ByteBuf> whole = Single.fromPublisher(request.receive().aggregate());
      Flowable<String> echo = RxBridge.single(() -> {
            ByteBuf body = RxBridge.await(whole);
            toThread(() -> loop.submit(() -> {}).sync());
            return text(body);
          })
          .toFlowable();
      return response.sendString(echo);
    });

    assertEquals(0, wrongEchoes(client, 4));
  }

  private HttpClient echo(ByteBufAllocator pool, Bridge bridge, Reading reading) {
    return serve(
        pool,
        (request, response) ->
            response.sendString(onThisServer(() -> reading.bodyOf(request, bridge))));
  }

  private static String viewLater(ByteBuffer view) throws Exception {
    letTheEventLoopGoOn();
    return textOf(view);
  }

  private static String textOf(ByteBuffer view) {
    return US_ASCII.decode(view).toString();
  }
}
