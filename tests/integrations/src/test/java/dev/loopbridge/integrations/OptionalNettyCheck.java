package dev.loopbridge.integrations;

import static dev.loopbridge.integrations.Jvm.REACTOR_BRIDGE;
import static dev.loopbridge.reactor.ReactorBridge.awaitList;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

/** The Reactor bridge needs no Netty, and finds it wherever it is. Runs in {@code .ci/run}. */
class OptionalNettyCheck {
  private static final String[] NETTY = {"netty-buffer", "netty-common"};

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
