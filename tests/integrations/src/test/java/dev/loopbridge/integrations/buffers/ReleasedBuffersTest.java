package dev.loopbridge.integrations.buffers;

import static dev.loopbridge.reactor.ReactorBridge.mono;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufHolder;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.util.IllegalReferenceCountException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.io.buffer.NettyDataBuffer;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import org.springframework.web.reactive.socket.WebSocketMessage;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** A buffer that arrives released fails its reader. It never gives other bytes, or none. */
class ReleasedBuffersTest extends NettyFixture {
  @SuppressWarnings("ImmutableEnumChecker")
  enum Item {
    BUFFER(buffer -> buffer, item -> (ByteBuf) item),
    HOLDER(DefaultHttpContent::new, item -> ((ByteBufHolder) item).content()),
    DATA_BUFFER(Item::dataBuffer, item -> ((NettyDataBuffer) item).getNativeBuffer()),
    MESSAGE(
        buffer -> new WebSocketMessage(WebSocketMessage.Type.TEXT, dataBuffer(buffer)),
        item -> NettyDataBufferFactory.toByteBuf(((WebSocketMessage) item).getPayload()));

    final Function<ByteBuf, Object> wrap;
    final Function<Object, ByteBuf> unwrap;

    Item(Function<ByteBuf, Object> wrap, Function<Object, ByteBuf> unwrap) {
      this.wrap = wrap;
      this.unwrap = unwrap;
    }

    private static NettyDataBuffer dataBuffer(ByteBuf buffer) {
      return new NettyDataBufferFactory(buffer.alloc()).wrap(buffer);
    }
  }

  static Stream<Arguments> items() {
    return Bridge.eachWith(Item.values());
  }

  @ParameterizedTest
  @MethodSource("items")
  void everyReadFailsWhicheverThreadDeliversIt(Bridge bridge, Item kind) {
    for (Scheduler thread :
        List.of(Schedulers.fromExecutor(loop), Schedulers.parallel(), Schedulers.immediate())) {
      ByteBuf original = PooledByteBufAllocator.DEFAULT.directBuffer().writeInt(1);
      Mono<Object> source = Mono.just(kind.wrap.apply(original)).subscribeOn(thread);
      original.release();

      ByteBuf received = kind.unwrap.apply(mono(() -> bridge.awaitFirst(source)).block(PATIENCE));

      assertNotSame(original, received, "The pool will use the original again");
      assertTrue(received.isReadable(), "A loop would skip it");
      assertThrows(IllegalReferenceCountException.class, received::readByte);
      assertThrows(IllegalReferenceCountException.class, received::readableBytes);
      assertThrows(IllegalReferenceCountException.class, () -> text(received));
    }
  }

  /** Such a frame reads its content as it is made, so the stand-in must be released after that. */
  @ParameterizedTest
  @EnumSource
  void anHttp2FrameIsReplacedToo(Bridge bridge) {
    var original = new DefaultHttp2DataFrame(allocator.buffer().writeInt(1));
    original.release();
    var source = Mono.just(original).subscribeOn(Schedulers.fromExecutor(loop));

    var received = mono(() -> bridge.awaitFirst(source)).block(PATIENCE);

    assertNotSame(original, received);
    assertThrows(IllegalReferenceCountException.class, received::content);
  }
}
