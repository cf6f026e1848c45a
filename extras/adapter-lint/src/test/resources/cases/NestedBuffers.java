import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;

import dev.loopbridge.*;
import io.netty.buffer.*;
import io.netty.handler.codec.http.websocketx.*;
import io.netty.util.ReferenceCountUtil;
import io.reactivex.rxjava3.core.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.function.Function;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.ResponseEntity;
import org.springframework.web.reactive.socket.*;
import reactor.core.publisher.*;
import reactor.netty.*;
import reactor.util.function.*;

class NestedBuffers extends Shop {
  NettyInbound in;

  void indexed() {
    iterate(in.receive().index()); // warning: iterate() receives holds a ByteBuf inside another
  }

  void eachReactorFunction(Flux<List<ByteBuf>> many, Mono<List<ByteBuf>> one) throws Exception {
    await(one); // warning: asByteArray()
    awaitOptional(one); // warning: awaitOptional()
    toFuture(one); // warning: toFuture()
    using(one, List::size, held -> Mono.empty()); // warning: using()
    awaitFirst(many); // warning: awaitFirst()
    awaitLast(many); // warning: awaitLast()
    awaitSingle(many); // warning: awaitSingle()
    awaitList(many); // warning: awaitList()
    forEach(many, Shop::log); // warning: forEach()
  }

  void eachRxType(Flowable<ByteBuf> body) throws Exception {
    iterate(body.timestamp()); // warning: ByteBuf
    forEach(body.toObservable().buffer(2), Shop::log); // warning: ByteBuf
    await(body.toList()); // warning: ByteBuf
    await(body.materialize().firstElement()); // warning: ByteBuf
    awaitList(Flowable.fromPublisher(in.receive().index())); // warning: ByteBuf
  }

  void nestedDeeply() throws Exception {
    await(in.receive().index().collectMultimap(Tuple2::getT1)); // warning: ByteBuf
  }

  <B extends ByteBuf, L extends List<B> & RandomAccess> void bounds(
      Flux<? extends List<? extends ByteBuf>> wildcards, Flux<L> variables) {
    iterate(wildcards); // warning: ByteBuf
    iterate(variables); // warning: ByteBuf
  }

  void otherKindsOfLentBuffer(
      Flux<CompositeByteBuf> composites,
      Flux<TextWebSocketFrame> frames,
      WebSocketSession session) {
    iterate(composites.index()); // warning: CompositeByteBuf
    iterate(frames.buffer(2)); // warning: TextWebSocketFrame
    iterate(session.receive().elapsed()); // warning: WebSocketMessage
    iterate(in.receive().asByteBuffer().index()); // warning: ByteBuffer
    iterate(in.receiveObject().ofType(ByteBuf.class).index()); // warning: ByteBuf
  }

  void otherKindsOfHolder(Flux<ByteBuf[]> arrays, Flux<Batch> batches, Batches source) {
    iterate(arrays); // warning: ByteBuf
    iterate(batches); // warning: ByteBuf
    iterate(source); // warning: ByteBuf
    iterate(in.receive().map(Packet::new)); // warning: ByteBuf
  }

  private abstract static class Batch extends AbstractList<ByteBuf> {}

  private interface Batches extends org.reactivestreams.Publisher<List<ByteBuf>> {}

  private record Packet(ByteBuf data) {}

  void windowsAndGroups() {
    iterate(in.receive().window(2)); // warning: ByteBuf
    iterate(in.receive().groupBy(ByteBuf::readableBytes)); // warning: ByteBuf
  }

  void throughVariablesAndHelpers() {
    var chunks = numbered();
    chunks = chunks.take(3);
    iterate(chunks); // warning: ByteBuf
  }

  private Flux<Tuple2<Long, ByteBuf>> numbered() {
    return in.receive().index();
  }

  void onlyOneSideIsRetained(NettyInbound other) {
    iterate(Flux.zip(in.receive().retain(), other.receive())); // warning: ByteBuf
    iterate(in.receive().zipWith(other.receive().retain())); // warning: ByteBuf
  }

  void whatOnlyLooksLikeACopy() {
    iterate(in.receive().buffer(2).map(List::copyOf)); // warning: ByteBuf
    iterate(in.receive().doOnNext(ByteBuf::copy).index()); // warning: ByteBuf
    iterate(in.receive().map(ByteBuf::slice).index()); // warning: ByteBuf
    iterate(in.receive().map(each -> Unpooled.wrappedBuffer(each)).index()); // warning: ByteBuf
  }

  void buffersThemselves(Flux<? extends ByteBuf> any, Flowable<WebSocketFrame> frames)
      throws Exception {
    iterate(in.receive());
    iterate(in.receive().asByteBuffer());
    await(in.receive().aggregate());
    awaitList(any);
    iterate(frames);
  }

  void unwrappedAgain() {
    iterate(in.receive().index().map(Tuple2::getT2));
  }

  void decodedFirst() {
    iterate(in.receive().asString().index());
    iterate(in.receive().asByteArray().buffer(2));
  }

  void retainedByReactorNetty() throws Exception {
    iterate(in.receive().retain().index());
    iterate(in.receive().retain().asByteBuffer().index());
    iterate(in.receive().retain().window(2).flatMap(Flux::collectList));
    await(in.receive().aggregate().retain().elapsed());
  }

  void retainedByAnOperator(WebSocketSession session) {
    iterate(in.receive().doOnNext(ByteBuf::retain).index());
    iterate(in.receive().map(ReferenceCountUtil::retain).index());
    iterate(in.receive().map(each -> new Packet(each.retainedSlice())));
    iterate(in.receive().index().doOnNext(pair -> pair.getT2().retain()));
    iterate(session.receive().map(WebSocketMessage::retain).index());
    iterate(Flowable.fromPublisher(in.receive().retain()).buffer(2));
  }

  void copiedFirst() {
    iterate(in.receive().map(ByteBuf::copy).index());
    iterate(in.receive().map(Unpooled::copiedBuffer).index());
    iterate(in.receive().map(each -> each.alloc().heapBuffer().writeBytes(each)).index());
    iterate(in.receive().asByteArray().map(Unpooled::wrappedBuffer).index());
    iterate(in.receive()
        .asByteBuffer()
        .map(view -> ByteBuffer.allocate(9).put(view))
        .index());
  }

  void retainedInAVariable() {
    Flux<ByteBuf> body = in.receive();
    body = body.map(ByteBuf::retain);
    iterate(Flux.zip(body, body));
    Function<ByteBuf, ByteBuf> hold = ByteBuf::retain;
    iterate(in.receive().map(hold).index());
  }

  void retainedInAHelper() {
    iterate(owned().index());
    iterate(in.receive().map(this::hold).index());
    iterate(in.receive().map(each -> new Retained(each)));
  }

  private record Retained(ByteBuf data) {
    Retained {
      data.retain();
    }
  }

  private Flux<ByteBuf> owned() {
    return in.receive().map(this::hold);
  }

  private ByteBuf hold(ByteBuf buffer) {
    return buffer.retain();
  }

  void buffersThatTheProgramAlreadyHas(ByteBuf buffer, List<ByteBuf> buffers) throws Exception {
    iterate(Flux.just(buffer).index());
    await(Flowable.fromIterable(buffers).toList());
    await(mono(() -> awaitList(in.receive())));
    iterate(ByteBufFlux.fromString(ids).index());
  }

  void buffersThatAreNotLent(Flux<DataBuffer> spring, Flux<ByteBuffer> nio) {
    iterate(spring.index());
    iterate(nio.buffer(2));
  }

  void publisherInsideAnItem(Mono<ResponseEntity<Flux<ByteBuf>>> reply, Mono<ByteBufFlux> body)
      throws Exception {
    iterate(await(reply).getBody());
    await(body);
  }

  void typesThatHoldNoBuffer(
      Flux<Function<ByteBuf, String>> decoders,
      Flux<Class<ByteBuf>> classes,
      Flux<List<? super ByteBuf>> sinks,
      Flux<List<ByteBufAllocator>> allocators) {
    iterate(decoders);
    iterate(classes);
    iterate(sinks);
    iterate(allocators);
  }

  <T extends Comparable<T> & List<T>> void recursiveTypes(Flux<T> items, Flux<Node> nodes) {
    iterate(items);
    iterate(nodes);
  }

  private record Node(List<Node> children) {}

  void itemsThatNoCoroutineReceives() throws Exception {
    awaitCompletion(in.receive().index());
    in.receive().index().subscribe(Shop::log);
  }
}
