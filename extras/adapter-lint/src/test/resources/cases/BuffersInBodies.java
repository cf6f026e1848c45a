import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;

import io.netty.buffer.*;
import io.netty.handler.codec.http.websocketx.*;
import io.netty.util.ReferenceCountUtil;
import io.reactivex.rxjava3.core.*;
import java.nio.ByteBuffer;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.web.reactive.socket.*;
import reactor.core.publisher.*;
import reactor.netty.*;

class BuffersInBodies extends Shop {
  NettyInbound in;
  Flux<WebSocketFrame> frames = in.receiveObject().cast(WebSocketFrame.class);

  Flux<?> capturedByABody() {
    return in.receive().concatMap(chunk -> mono(() -> chunk.readInt())); // warning: A body reads
  }

  Mono<?> aggregated() {
    return in.receive().aggregate().flatMap(all -> mono(all::readInt)); // warning: flatMap()
  }

  Flowable<?> onRxJava() {
    Flowable<ByteBuf> body = Flowable.fromPublisher(in.receive());
    return body.concatMapSingle(chunk -> single(() -> chunk.readInt())); // warning: ByteBuf
  }

  Flux<?> copiedOrRetainedTooLate() {
    return in.receive().concatMap(chunk -> mono(() -> chunk.retain().copy())); // warning: ByteBuf
  }

  Flux<?> aView() {
    return in.receive().asByteBuffer().concatMap(it -> mono(() -> it.get())); // warning: ByteBuffer
  }

  Flux<?> throughAMethodReference(WebSocketSession session) {
    return session.receive().concatMap(this::answer); // warning: WebSocketMessage
  }

  private Mono<String> answer(WebSocketMessage message) {
    return mono(() -> await(repo.save(message.getPayloadAsText())));
  }

  Flux<?> throughTwoMethods() {
    return in.receive().concatMap(chunk -> store("id", chunk)); // warning: ByteBuf
  }

  private Mono<Integer> store(String id, ByteBuf chunk) {
    return flag ? store(id, chunk) : parse(chunk);
  }

  private Mono<Integer> parse(ByteBuf chunk) {
    return mono(() -> chunk.readInt());
  }

  Flux<?> throughAVariable(WebSocketSession session) {
    return session.receive().concatMap(this::readPayload); // warning: WebSocketMessage
  }

  private Mono<Byte> readPayload(WebSocketMessage message) {
    DataBuffer payload = message.getPayload();
    return mono(() -> payload.read());
  }

  Flux<?> throughAPattern() {
    return frames.concatMap(this::textOf); // warning: WebSocketFrame
  }

  private Mono<String> textOf(WebSocketFrame frame) {
    return frame instanceof TextWebSocketFrame text ? mono(() -> text.text()) : Mono.empty();
  }

  Flux<?> aViewIsPassedOn() {
    return frames.concatMap(frame -> parse(frame.content())); // warning: Frame
  }

  Flux<?> castFromObjects() {
    return in.receiveObject().cast(ByteBuf.class).concatMap(this::parse); // warning: ByteBuf
  }

  Flux<?> onlyTheTypeIsReadLater(WebSocketSession session) {
    return session.receive().concatMap(message -> {
      String text = message.getPayloadAsText();
      return mono(() -> message.getType() + text);
    });
  }

  Flux<?> messagesToSend(WebSocketSession session) {
    return session
        .receive()
        .map(WebSocketMessage::getPayloadAsText)
        .map(session::textMessage)
        .concatMap(reply -> mono(() -> await(session.send(Mono.just(reply)))));
  }

  Flux<?> aSourceOfUnknownOrigin(Flux<ByteBuf> perhapsRetained) {
    return perhapsRetained.concatMap(this::parse);
  }

  Flux<?> retainedByAHelper() {
    return in.receive().concatMap(chunk -> {
      keep(chunk);
      return parse(chunk);
    });
  }

  private static void keep(ByteBuf chunk) {
    chunk.retain();
  }

  Flux<?> readBeforeTheBuilder() {
    return in.receive().concatMap(chunk -> {
      int number = chunk.readInt();
      return mono(() -> number);
    });
  }

  Flux<?> turnedIntoBytes() {
    return in.receive().asByteArray().concatMap(bytes -> mono(() -> bytes.length));
  }

  Flux<?> retainedInTheChain() {
    return in.receive().retain().concatMap(this::parse);
  }

  Flux<?> retainedBeforeTheBuilder() {
    return in.receive().concatMap(chunk -> {
      ReferenceCountUtil.retain(chunk);
      return mono(() -> chunk.release());
    });
  }

  Flux<?> contentRetained() {
    return frames.concatMap(frame -> {
      frame.content().retain();
      return mono(() -> frame.release());
    });
  }

  Flux<?> aCopyIsPassedOn() {
    return in.receive().concatMap(chunk -> parse(chunk.copy()));
  }

  Flux<?> noBody() {
    return in.receive().concatMap(chunk -> Mono.fromCallable(() -> chunk.readInt()));
  }

  Mono<?> readInsideOneBody() {
    return mono(() -> {
      for (ByteBuf chunk : iterate(in.receive())) {
        await(parse(chunk));
      }
      return 1;
    });
  }

  Flux<?> buffersThatAreNotLent(Flux<DataBuffer> upload, Flux<ByteBuffer> file) {
    return Flux.concat(
        upload.concatMap(part -> mono(() -> part.read())),
        file.concatMap(part -> mono(() -> part.get())),
        Flux.just(Unpooled.buffer()).concatMap(this::parse));
  }
}
