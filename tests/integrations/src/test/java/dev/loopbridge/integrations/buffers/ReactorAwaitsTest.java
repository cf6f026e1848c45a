package dev.loopbridge.integrations.buffers;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitFirst;
import static dev.loopbridge.reactor.ReactorBridge.awaitLast;
import static dev.loopbridge.reactor.ReactorBridge.awaitList;
import static dev.loopbridge.reactor.ReactorBridge.awaitOptional;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.reactor.ReactorBridge.using;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static java.nio.channels.FileChannel.MapMode.READ_ONLY;
import static java.nio.channels.FileChannel.MapMode.READ_WRITE;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.AsyncFunction;
import dev.loopbridge.Task;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.DefaultByteBufHolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServerRequest;

/** Each await of the Reactor bridge gives a body the bytes that were sent to it. */
class ReactorAwaitsTest extends NettyFixture {
  /** Each returns the whole body of a request. */
  @SuppressWarnings("ImmutableEnumChecker")
  enum Reader {
    FOR_EACH(request -> readAll(request.receive(), NettyFixture::textLater)),
    FOR_EACH_BEHIND_OPERATORS(request ->
        readAll(request.receive().doOnNext(any -> {}).timeout(PATIENCE), NettyFixture::textLater)),
    FOR_EACH_OF_HOLDERS(
        request -> readAll(request.receiveContent(), part -> textLater(part.content()))),
    FOR_EACH_OF_A_RELAY(request ->
        readAll(flux(out -> forEach(request.receive(), out::emit)), NettyFixture::textLater)),
    ITERATE_INTO_OTHER_TASKS(request -> {
      List<Task<String>> readers = new ArrayList<>();
      for (ByteBuf part : iterate(request.receive(), 2)) {
        readers.add(createTask(() -> textLater(part)));
      }
      return readAll(Flux.fromIterable(readers), Task::await);
    }),
    AWAIT(request -> textLater(await(request.receive().aggregate()))),
    AWAIT_OPTIONAL(
        request -> textLater(awaitOptional(request.receive().aggregate()).orElseThrow())),
    AWAIT_SINGLE(request -> textLater(awaitSingle(request.receive().aggregate()))),
    AWAIT_FIRST(request -> textLater(awaitFirst(request.receive().aggregate()))),
    AWAIT_LAST(request -> textLater(awaitLast(request.receive().aggregate()))),
    AWAIT_LIST(request ->
        readAll(Flux.fromIterable(awaitList(request.receive())), NettyFixture::textLater)),
    AWAIT_A_COMPOSITE(request -> {
      CompositeByteBuf whole = await(request.receive().aggregate().cast(CompositeByteBuf.class));
      return textLater(whole);
    }),
    TO_FUTURE(request -> textLater(toFuture(request.receive().aggregate()).await())),
    USING(request ->
        using(request.receive().aggregate(), NettyFixture::textLater, any -> Mono.empty())),
    RETURNED_BY_A_BUILDER(
        request -> textLater(await(mono(() -> await(request.receive().aggregate()))))),
    RETURNED_BY_WITHIN(request ->
        textLater(within(attempt -> attempt, () -> await(request.receive().aggregate())))),
    RETAINED_BY_THE_READER(request -> readAll(request.receive(), b -> textAndRelease(b.retain()))),
    RETAINED(request -> readAll(request.receive().retain(), NettyFixture::textAndRelease)),
    RETAINED_AND_FILTERED(request -> readAll(
        request.receive().retain().filter(ByteBuf::isReadable).timeout(PATIENCE),
        NettyFixture::textAndRelease)),
    RETAINED_WHOLE(request -> textAndRelease(await(request.receive().aggregate().retain()))),
    COPIED(request -> readAll(request.receive().map(ByteBuf::copy), NettyFixture::textAndRelease)),
    AS_SPRING_WRAPS_THEM(request -> {
      NettyDataBufferFactory factory = new NettyDataBufferFactory(ByteBufAllocator.DEFAULT);
      Flux<DataBuffer> body = request.receive().retain().map(factory::wrap);
      return readAll(body, part -> {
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
  void aBufferThatReactorNettyHasRetainedIsNotCopied() {
    HttpClient client = serve((request, response) -> response.sendString(mono(() -> {
      ByteBuf part = awaitFirst(request.receive().retain());
      return part.isDirect() + " " + textAndRelease(part);
    })));

    assertEquals("true a", post(client, Flux.just("a")).block(PATIENCE));
  }

  /** Tracing agents and MDC helpers wrap each operator in this way. */
  @Test
  void reactorNettysRetainIsRecognisedUnderAHookOnEachOperator() {
    Hooks.onEachOperator("test", Operators.lift((operator, subscriber) -> subscriber));
    try {
      aBufferThatReactorNettyHasRetainedIsNotCopied();
    } finally {
      Hooks.resetOnEachOperator("test");
    }
  }

  @Test
  void theCopyOfAByteBufferIsInTheSameState() {
    ByteBuffer original =
        ByteBuffer.allocateDirect(16).putInt(7).putInt(8).limit(12).position(4);
    ByteBuffer view = original.asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN);

    ByteBuffer copy = awaitedFromTheEventLoop(view);
    original.putInt(4, 0);

    assertEquals(List.of(4, 12, 16), List.of(copy.position(), copy.limit(), copy.capacity()));
    assertEquals(Integer.reverseBytes(7), copy.getInt(0));
    assertEquals(Integer.reverseBytes(8), copy.getInt());
    assertTrue(copy.isReadOnly());
    assertEquals(4, view.position());
  }

  @Test
  void aByteBufferThatWrapsAWholeArrayIsNotCopied() {
    ByteBuffer wrapper = ByteBuffer.wrap(new byte[16], 4, 8);

    assertSame(wrapper, awaitedFromTheEventLoop(wrapper));
  }

  @ParameterizedTest
  @CsvSource({"true, 16", "false, 16", "false, 0"})
  void aMappedFileIsNotCopied(boolean writable, int size, @TempDir Path folder) throws IOException {
    Path file = Files.write(folder.resolve("data"), new byte[size]);
    try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
      MappedByteBuffer mapped = channel.map(writable ? READ_WRITE : READ_ONLY, 0, size);

      assertSame(mapped, awaitedFromTheEventLoop(mapped));
    }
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

    assertSame(message, awaitedFromTheEventLoop(message));
    message.release();
  }

  private <T> T awaitedFromTheEventLoop(T item) {
    Mono<T> source = Mono.just(item).hide().subscribeOn(Schedulers.fromExecutor(loop));
    return mono(() -> await(source)).block(PATIENCE);
  }

  private static <T> String readAll(Flux<T> parts, AsyncFunction<T, String> toText)
      throws Exception {
    return read(iterate(parts), toText);
  }
}
