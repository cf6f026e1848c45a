package dev.loopbridge.integrations;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitFirst;
import static dev.loopbridge.reactor.ReactorBridge.awaitLast;
import static dev.loopbridge.reactor.ReactorBridge.awaitList;
import static dev.loopbridge.reactor.ReactorBridge.awaitOptional;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.context;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.reactor.ReactorBridge.using;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.loopbridge.AsyncFunction;
import dev.loopbridge.Coroutine;
import dev.loopbridge.Task;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.DefaultByteBufHolder;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServerRequest;

/** A body reads the bytes that were sent to it, whether or not it retains them. */
class ReactorNettyTest extends NettyFixture {
  /** Each returns the whole body of a request. */
  @SuppressWarnings("ImmutableEnumChecker")
  enum Reader {
    FOR_EACH(request -> read(request.receive(), ReactorNettyTest::textLater)),
    FOR_EACH_BEHIND_OPERATORS(request ->
        read(request.receive().doOnNext(any -> {}).timeout(PATIENCE), ReactorNettyTest::textLater)),
    FOR_EACH_OF_HOLDERS(
        request -> read(request.receiveContent(), part -> textLater(part.content()))),
    FOR_EACH_OF_A_RELAY(request ->
        read(flux(out -> forEach(request.receive(), out::emit)), ReactorNettyTest::textLater)),
    ITERATE_INTO_OTHER_TASKS(request -> {
      List<Task<String>> readers = new ArrayList<>();
      for (ByteBuf part : iterate(request.receive(), 2)) {
        readers.add(createTask(() -> textLater(part)));
      }
      return read(Flux.fromIterable(readers), Task::await);
    }),
    AWAIT(request -> textLater(await(request.receive().aggregate()))),
    AWAIT_OPTIONAL(
        request -> textLater(awaitOptional(request.receive().aggregate()).orElseThrow())),
    AWAIT_SINGLE(request -> textLater(awaitSingle(request.receive().aggregate()))),
    AWAIT_FIRST(request -> textLater(awaitFirst(request.receive().aggregate()))),
    AWAIT_LAST(request -> textLater(awaitLast(request.receive().aggregate()))),
    AWAIT_LIST(request ->
        read(Flux.fromIterable(awaitList(request.receive())), ReactorNettyTest::textLater)),
    AWAIT_A_COMPOSITE(request -> {
      CompositeByteBuf whole = await(request.receive().aggregate().cast(CompositeByteBuf.class));
      return textLater(whole);
    }),
    TO_FUTURE(request -> textLater(toFuture(request.receive().aggregate()).await())),
    USING(request ->
        using(request.receive().aggregate(), ReactorNettyTest::textLater, any -> Mono.empty())),
    RETURNED_BY_A_BUILDER(
        request -> textLater(await(mono(() -> await(request.receive().aggregate()))))),
    RETURNED_BY_WITHIN(request ->
        textLater(within(attempt -> attempt, () -> await(request.receive().aggregate())))),
    RETAINED_BY_THE_READER(request -> read(request.receive(), b -> textAndRelease(b.retain()))),
    RETAINED(request -> read(request.receive().retain(), NettyFixture::textAndRelease)),
    RETAINED_BY_MAP(
        request -> read(request.receive().map(ByteBuf::retain), b -> textAndRelease(b))),
    RETAINED_WHOLE(request -> textAndRelease(await(request.receive().aggregate().retain()))),
    RETAINED_HOLDERS(request -> read(
        request.receiveContent().doOnNext(HttpContent::retain),
        part -> textAndRelease(part.content()))),
    COPIED(request -> read(request.receive().map(ByteBuf::copy), NettyFixture::textAndRelease)),
    AS_SPRING_WRAPS_THEM(request -> {
      NettyDataBufferFactory factory = new NettyDataBufferFactory(ByteBufAllocator.DEFAULT);
      Flux<DataBuffer> body = request.receive().retain().map(factory::wrap);
      return read(body, part -> {
        String text = part.toString(US_ASCII);
        DataBufferUtils.release(part);
        return text;
      });
    });

    final AsyncFunction<HttpServerRequest, String> body;

    Reader(AsyncFunction<HttpServerRequest, String> body) {
      this.body = body;
    }
  }

  @ParameterizedTest
  @EnumSource
  void aHandlerReadsItsOwnBytesAndEachBufferIsReleasedOnce(Reader reader) {
    HttpClient client = serve(
        (request, response) -> response.sendString(onThisServer(() -> reader.body.apply(request))));

    assertEquals(0, wrongEchoes(client, 8));
  }

  @Test
  void concurrentHandlersNeverSeeEachOthersPooledBuffers() {
    AtomicInteger requests = new AtomicInteger();
    try (LeakDetector leaks = new LeakDetector()) {
      HttpClient client = serve(ByteBufAllocator.DEFAULT, (request, response) -> {
        Reader reader = Reader.values()[requests.getAndIncrement() % Reader.values().length];
        return response.sendString(onThisServer(() -> reader.body.apply(request)));
      });

      assertEquals(0, wrongEchoes(client, Integer.getInteger("stress.rounds", 200)));
      turnUntil(() -> true);
      assertThat(leaks.collect()).isEmpty();
    }
  }

  @Test
  void aLongLivedBodyHoldsNoBufferOfTheResponsesThatItHasAwaited() {
    HttpClient client = serve((request, response) -> response.sendString(Mono.just("pong")));
    Mono<ByteBuf> lent = client.get().uri("/").responseContent().aggregate();
    Mono<ByteBuf> retained = client.get().uri("/").responseSingle((head, body) -> body.retain());

    onThisServer(() -> {
          for (int i = 0; i < 20; i++) {
            assertEquals("pong", textLater(await(lent)));
            assertEquals("pong", textAndRelease(await(retained)));
          }
          turnUntil(() -> allocator.live() == 0);
          assertEquals(0, allocator.live());
          return "done";
        })
        .block(PATIENCE);
  }

  @Test
  void webSocketFramesKeepTheirTypeAndContentWhenOnlySomeAreRetained() {
    HttpClient client = serve((request, response) -> response.sendWebsocket((in, out) -> {
      Flux<WebSocketFrame> frames =
          in.receiveFrames().map(f -> f instanceof BinaryWebSocketFrame ? f.retain() : f);
      return out.sendString(flux(replies -> forEach(
          frames,
          frame -> replies.emit(
              frame instanceof TextWebSocketFrame lent
                  ? "text " + lent.text()
                  : "binary " + textAndRelease(frame.content())))));
    }));
    Flux<WebSocketFrame> sent = Flux.range(0, 40).map(i -> {
      ByteBuf content = allocator.buffer().writeBytes(i.toString().getBytes(US_ASCII));
      return i % 2 == 0 ? new TextWebSocketFrame(content) : new BinaryWebSocketFrame(content);
    });

    List<String> replies = client
        .websocket()
        .uri("/")
        .handle((in, out) ->
            in.receive().asString().mergeWith(out.sendObject(sent).then().cast(String.class)))
        .take(40)
        .collectList()
        .block(PATIENCE);

    assertEquals(
        Flux.range(0, 40)
            .map(i -> (i % 2 == 0 ? "text " : "binary ") + i)
            .collectList()
            .block(),
        replies);
  }

  @Test
  void aBufferThatReactorNettyHasRetainedIsNotCopied() {
    HttpClient client = serve((request, response) -> response.sendString(mono(() -> {
      ByteBuf part = awaitFirst(request.receive().retain());
      return part.isDirect() + " " + textAndRelease(part);
    })));

    assertEquals("true a", post(client, Flux.just("a")).block(PATIENCE));
  }

  @Test
  void aBufferThatNoEventLoopDeliversIsPassedOnAsItIs() {
    ByteBuf buffer = allocator.buffer();

    assertSame(buffer, mono(() -> await(Mono.just(buffer).hide())).block(PATIENCE));
    assertEquals(1, buffer.refCnt());
    buffer.release();
  }

  @Test
  void aHolderThatCannotCopyItselfIsPassedOnAsItIs() {
    class Message extends DefaultByteBufHolder {
      Message() {
        super(allocator.buffer());
      }
    }
    Message message = new Message();
    Mono<Message> source = Mono.just(message).publishOn(Schedulers.fromExecutor(loop));

    assertSame(message, mono(() -> await(source)).block(PATIENCE));
    message.release();
  }

  private Mono<String> onThisServer(Coroutine<String> body) {
    return mono(body).contextWrite(context -> context.put(Executor.class, loop));
  }

  /** Reads once the event loop has returned from the call that delivered {@code buffer}. */
  private static String textLater(ByteBuf buffer) throws Exception {
    await(Mono.just(1).publishOn(Schedulers.fromExecutor(context().get(Executor.class))));
    return text(buffer);
  }

  private static long wrongEchoes(HttpClient client, int requests) {
    return Flux.range(0, requests)
        .flatMap(id -> Mono.zip(post(client, partsOf(id, 5)), joined(partsOf(id, 5))), 16)
        .filter(echo -> !echo.getT1().equals(echo.getT2()))
        .count()
        .block(PATIENCE);
  }

  private static <T> String read(Flux<T> parts, AsyncFunction<T, String> toText) throws Exception {
    StringBuilder text = new StringBuilder();
    forEach(parts, part -> text.append(toText.apply(part)));
    return text.toString();
  }
}
