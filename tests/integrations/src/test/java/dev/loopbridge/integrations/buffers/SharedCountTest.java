package dev.loopbridge.integrations.buffers;

import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.behaviour.LeakDetector;
import dev.loopbridge.integrations.Jvm;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.netty.ByteBufFlux;
import reactor.netty.http.client.HttpClient;

/**
 * The chunks of a request can share one count with the decoder's unread input. That count stays above
 * zero after a packet that ends inside a chunk header, although nobody has retained the chunk.
 */
@ExtendWith(LeakDetector.class)
class SharedCountTest extends NettyFixture {
  @SuppressWarnings("ImmutableEnumChecker")
  enum Chain {
    PLAIN(chunks -> chunks),
    BEHIND_AN_OPERATOR(chunks -> chunks.doOnNext(any -> {}));

    final Function<ByteBufFlux, Flux<ByteBuf>> operators;

    Chain(Function<ByteBufFlux, Flux<ByteBuf>> operators) {
      this.operators = operators;
    }
  }

  static Stream<Arguments> chains() {
    return Bridge.eachWith(Chain.values());
  }

  @Test
  void theUnmigratedChainEchoesTheRequest() throws IOException {
    serve(
        ByteBufAllocator.DEFAULT,
        (request, response) -> response.send(request.receive().retain()));

    assertEchoesASplitChunkHeader();
  }

  @ParameterizedTest
  @MethodSource("chains")
  void aReaderMayPassItsCopiesToSend(Bridge bridge, Chain chain) throws IOException {
    serve(ByteBufAllocator.DEFAULT, relay(bridge, chain));

    assertEchoesASplitChunkHeader();
  }

  @ParameterizedTest
  @MethodSource("chains")
  void aReaderMayReleaseItsCopies(Bridge bridge, Chain chain) throws IOException {
    serve((request, response) -> response.sendString(flux(out -> {
      for (ByteBuf chunk : bridge.iterate(chain.operators.apply(request.receive()))) {
        out.emit(textAndRelease(chunk));
      }
    })));

    assertEchoesASplitChunkHeader();
  }

  /** The warning comes once in a JVM, so this test starts its own. */
  @Test
  void aRetainThatCannotBeUndoneIsReportedOnce(@TempDir Path directory) throws Exception {
    String output = new Jvm(directory).onClassPathAllBut().run(LendsAndThenRetains.class);

    assertThat(output)
        .containsOnlyOnce("Drop the retain")
        .containsSubsequence("Nothing is retained so far", "Drop the retain", "textAndRelease")
        .contains("Wrong echoes: 0");
  }

  static final class LendsAndThenRetains {
    private LendsAndThenRetains() {}

    public static void main(String[] arguments) throws IOException {
      SharedCountTest server = new SharedCountTest();
      server.serve(relay(Bridge.REACTOR, Chain.PLAIN));
      server.assertEchoesASplitChunkHeader();
      HttpClient client = server.serve((request, response) -> response.sendString(mono(
          () -> read(Bridge.FLOWABLE.awaitList(request.receive()), NettyFixture::textAndRelease))));
      long wrong = wrongEchoes(client, 3);
      server.turnUntil(() -> true);
      System.err.println("Nothing is retained so far");

      client = server.serve((request, response) -> response.sendString(mono(() -> read(
          Bridge.REACTOR.iterate(request.receive().map(ByteBuf::retain)),
          NettyFixture::textAndRelease))));
      wrong += wrongEchoes(client, 3);
      server.turnUntil(() -> true);
      System.err.println("Wrong echoes: " + wrong);
      System.exit(0);
    }
  }

  private static Handler relay(Bridge bridge, Chain chain) {
    return (request, response) -> response.send(flux(out -> {
      for (ByteBuf chunk : bridge.iterate(chain.operators.apply(request.receive()))) {
        out.emit(chunk);
      }
    }));
  }

  private void assertEchoesASplitChunkHeader() throws IOException {
    try (Socket socket = connect()) {
      write(socket, "POST / HTTP/1.1\r\nHost: test\r\nTransfer-Encoding: chunked\r\n\r\n");
      write(socket, "5\r\nfirst\r\n6");
      assertThat(readUntil(socket, "first")).endsWith("first");
      turnUntil(() -> true);

      write(socket, "\r\nsecond\r\n0\r\n\r\n");
      assertThat(readUntil(socket, "0\r\n\r\n")).endsWith("second\r\n0\r\n\r\n");
    }
  }
}
