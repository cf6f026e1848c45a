package dev.loopbridge.integrations;

import static dev.loopbridge.integrations.Jvm.REACTOR_BRIDGE;
import static dev.loopbridge.reactor.ReactorBridge.awaitList;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.rxjava.RxBridge;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.util.concurrent.GlobalEventExecutor;
import io.reactivex.rxjava3.core.Observable;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import org.springframework.web.reactive.socket.WebSocketMessage;
import reactor.core.publisher.Flux;

/** The bridges need neither Netty nor Spring, and find them wherever they are. Runs in {@code .ci/run}. */
class OptionalNettyCheck {
  private static final String[] NETTY = {"netty-buffer", "netty-common"};
  private static final String[] SPRING = {
    "spring-core", "spring-web", "spring-webflux", "commons-logging"
  };
  private static final String[] RX_BRIDGE = {
    "adapter-core", "adapter-rxjava", "rxjava", "reactive-streams"
  };

  @TempDir
  Path directory;

  @Test
  void theBridgeRunsOnTheClassPathWithoutNetty() throws Exception {
    Jvm jvm = new Jvm(directory).onClassPath(REACTOR_BRIDGE);

    assertThat(jvm.run(AwaitsNumbers.class)).contains("Read [1, 2, 3]");
  }

  @Test
  void theBridgeRunsOnTheModulePathWithoutNetty() throws Exception {
    Jvm jvm = new Jvm(directory).onModulePath(REACTOR_BRIDGE);

    assertThat(jvm.run(AwaitsNumbers.class)).contains("Read [1, 2, 3]");
  }

  @Test
  void theBridgeOnTheModulePathFindsNettyThere() throws Exception {
    Jvm jvm = new Jvm(directory).onModulePath(REACTOR_BRIDGE).onModulePath(NETTY);

    assertThat(jvm.run(AwaitsALentBuffer.class)).contains("Read lent");
  }

  @Test
  void theBridgeOnTheModulePathFindsNettyOnTheClassPath() throws Exception {
    Jvm jvm = new Jvm(directory).onModulePath(REACTOR_BRIDGE).onClassPath(NETTY);

    assertThat(jvm.run(AwaitsALentBuffer.class)).contains("Read lent");
  }

  @Test
  void theRxBridgeCopiesSpringsMessagesWithoutTheReactorBridge() throws Exception {
    Jvm jvm = new Jvm(directory).onClassPath(RX_BRIDGE).onClassPath(NETTY).onClassPath(SPRING);

    assertThat(jvm.run(AwaitsALentMessage.class)).contains("Read lent");
  }

  @Test
  void theRxBridgeOnTheModulePathFindsSpringThere() throws Exception {
    Jvm jvm = new Jvm(directory).onModulePath(RX_BRIDGE).onModulePath(NETTY).onModulePath(SPRING);

    assertThat(jvm.run(AwaitsALentMessage.class)).contains("Read lent");
  }

  @Test
  void theRxBridgeOnTheModulePathFindsSpringOnTheClassPath() throws Exception {
    Jvm jvm = new Jvm(directory).onModulePath(RX_BRIDGE).onClassPath(NETTY).onClassPath(SPRING);

    assertThat(jvm.run(AwaitsALentMessage.class)).contains("Read lent");
  }

  @Test
  void theBridgeRunsWithSpringAndWithoutNetty() throws Exception {
    Jvm jvm = new Jvm(directory).onClassPath(REACTOR_BRIDGE).onClassPath(SPRING);

    assertThat(jvm.run(AwaitsNumbers.class)).contains("Read [1, 2, 3]");
  }

  static final class AwaitsALentMessage {
    private AwaitsALentMessage() {}

    public static void main(String[] arguments) {
      var buffers = new NettyDataBufferFactory(UnpooledByteBufAllocator.DEFAULT);
      Observable<WebSocketMessage> lender =
          Observable.create(emitter -> GlobalEventExecutor.INSTANCE.execute(() -> {
            var payload = buffers.wrap(Unpooled.copiedBuffer("lent", US_ASCII));
            emitter.onNext(new WebSocketMessage(WebSocketMessage.Type.TEXT, payload));
            payload.release();
            emitter.onComplete();
          }));
      var text = RxBridge.single(() -> RxBridge.awaitSingle(lender).getPayloadAsText());
      System.out.println("Read " + text.blockingGet());
      System.exit(0);
    }
  }

  static final class AwaitsNumbers {
    private AwaitsNumbers() {}

    public static void main(String[] arguments) {
      System.out.println("Read " + mono(() -> awaitList(Flux.range(1, 3))).block());
    }
  }

  static final class AwaitsALentBuffer {
    private AwaitsALentBuffer() {}

    public static void main(String[] arguments) {
      Flux<ByteBuf> lender = Flux.create(sink -> GlobalEventExecutor.INSTANCE.execute(() -> {
        ByteBuf buffer = Unpooled.copiedBuffer("lent", US_ASCII);
        sink.next(buffer);
        buffer.release();
        sink.complete();
      }));
      System.out.println(
          "Read " + mono(() -> awaitSingle(lender).toString(US_ASCII)).block());
      System.exit(0); // Netty's thread would linger for a second.
    }
  }
}
