package dev.loopbridge.integrations.buffers;

import static dev.loopbridge.reactor.ReactorBridge.flux;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.AsyncFunction;
import dev.loopbridge.AsyncIterator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.web.reactive.socket.WebSocketHandler;
import org.springframework.web.reactive.socket.WebSocketMessage;
import org.springframework.web.reactive.socket.WebSocketSession;
import org.springframework.web.reactive.socket.server.support.HandshakeWebSocketService;
import org.springframework.web.reactive.socket.server.upgrade.ReactorNettyRequestUpgradeStrategy;
import org.springframework.web.server.adapter.HttpWebHandlerAdapter;
import reactor.core.publisher.Flux;
import reactor.netty.http.client.HttpClient;

/** A body reads the frames of reactor-netty, and the messages that Spring makes of them. */
class WebSocketTest extends NettyFixture {
  private static final int MESSAGES = 40;

  @Test
  void theUnmigratedChainEchoesEachMessage() {
    assertEchoes(session -> session.send(session.receive().map(WebSocketMessage::retain)));
  }

  @ParameterizedTest
  @EnumSource
  void aMessageKeepsItsText(Bridge bridge) {
    assertReads(bridge, WebSocketSession::receive, WebSocketMessage::getPayloadAsText);
  }

  @ParameterizedTest
  @EnumSource
  void aMessagesNativeFrameKeepsItsText(Bridge bridge) {
    assertReads(
        bridge,
        WebSocketSession::receive,
        message -> text(message.<WebSocketFrame>getNativeMessage().content()));
  }

  @ParameterizedTest
  @EnumSource
  void aPayloadKeepsItsText(Bridge bridge) {
    assertReads(
        bridge,
        session -> session.receive().map(WebSocketMessage::getPayload),
        payload -> payload.toString(US_ASCII));
  }

  @ParameterizedTest
  @EnumSource
  void aMessageThatTheChainRetainsIsReleasedByTheReader(Bridge bridge) {
    assertReads(
        bridge,
        session -> session.receive().map(WebSocketMessage::retain),
        message -> drain(message.getPayload()));
  }

  @ParameterizedTest
  @EnumSource
  void aPayloadThatTheChainRetainsIsReleasedByTheReader(Bridge bridge) {
    assertReads(
        bridge,
        session -> session.receive().map(message -> message.retain().getPayload()),
        WebSocketTest::drain);
  }

  @ParameterizedTest
  @EnumSource
  void aMessageCanBeSentBackAsItIs(Bridge bridge) {
    assertEchoes(session -> session.send(flux(out -> {
      for (WebSocketMessage message : bridge.iterate(session.receive())) {
        out.emit(message);
      }
    })));
  }

  @Test
  void twoReadersOfOneMessageMayBothReleaseIt() {
    assertEchoes(session -> session.send(flux(out -> {
      Flux<WebSocketMessage> messages = session.receive().publish().autoConnect(2);
      AsyncIterator<WebSocketMessage> first = Bridge.REACTOR.iterate(messages);
      for (WebSocketMessage message : Bridge.FLOWABLE.iterate(messages)) {
        first.next().release();
        out.emit(message);
      }
    })));
  }

  @ParameterizedTest
  @EnumSource
  void framesKeepTheirTypeAndContentWhenOnlySomeAreRetained(Bridge bridge) {
    HttpClient client = serve((request, response) -> response.sendWebsocket((in, out) -> {
      Flux<WebSocketFrame> frames = in.aggregateFrames()
          .receiveFrames()
          .map(frame -> frame instanceof BinaryWebSocketFrame ? frame.retain() : frame);
      return out.sendString(flux(replies -> {
        for (WebSocketFrame frame : bridge.iterate(frames)) {
          replies.emit(
              frame instanceof TextWebSocketFrame lent
                  ? lent.text()
                  : textAndRelease(frame.content()));
        }
      }));
    }));

    assertEchoesFrom(client);
  }

  /** Replies with the text of each item, which it reads after the event loop has gone on. */
  private <T> void assertReads(
      Bridge bridge, Function<WebSocketSession, Flux<T>> source, AsyncFunction<T, String> toText) {
    assertEchoes(session -> session
        .send(flux(out -> {
          for (T item : bridge.iterate(source.apply(session))) {
            letTheEventLoopGoOn();
            out.emit(session.textMessage(toText.apply(item)));
          }
        }))
        .contextWrite(context -> context.put(Executor.class, loop)));
  }

  private void assertEchoes(WebSocketHandler handler) {
    var sockets = new HandshakeWebSocketService(new ReactorNettyRequestUpgradeStrategy());
    var adapter = new ReactorHttpHandlerAdapter(
        new HttpWebHandlerAdapter(exchange -> sockets.handleRequest(exchange, handler)));
    assertEchoesFrom(serve(adapter::apply));
  }

  private void assertEchoesFrom(HttpClient client) {
    Flux<WebSocketFrame> frames = Flux.range(0, MESSAGES).concatMapIterable(this::framesOf, 1);

    List<String> replies = client
        .websocket()
        .uri("/")
        .handle((in, out) ->
            in.receive().asString().mergeWith(out.sendObject(frames).then().cast(String.class)))
        .take(MESSAGES)
        .collectList()
        .block(PATIENCE);

    assertEquals(IntStream.range(0, MESSAGES).mapToObj(i -> "message " + i).toList(), replies);
  }

  /** A message is text, binary, or text in two fragments. */
  private List<WebSocketFrame> framesOf(int message) {
    return switch (message % 3) {
      case 0 -> List.of(new TextWebSocketFrame(bytes("message " + message)));
      case 1 -> List.of(new BinaryWebSocketFrame(bytes("message " + message)));
      default ->
        List.of(
            new TextWebSocketFrame(false, 0, bytes("message ")),
            new ContinuationWebSocketFrame(bytes(Integer.toString(message))));
    };
  }

  private static ByteBuf bytes(String text) {
    return Unpooled.wrappedBuffer(text.getBytes(US_ASCII));
  }

  private static String drain(DataBuffer payload) {
    String text = payload.toString(US_ASCII);
    DataBufferUtils.release(payload);
    return text;
  }
}
