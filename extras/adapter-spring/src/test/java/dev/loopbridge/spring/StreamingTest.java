package dev.loopbridge.spring;

import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.http.MediaType.TEXT_EVENT_STREAM_VALUE;

import com.fasterxml.jackson.annotation.JsonView;
import dev.loopbridge.Output;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Iterator;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;

class StreamingTest extends WebFixture {
  interface Brief {}

  interface Full {}

  record Price(
      @JsonView(Brief.class) String sku,
      @JsonView(Full.class) int cents) {}

  abstract static class Lister<T> {
    abstract T first();

    @GetMapping("/inherited")
    void inherited(Output<T> out) {
      out.emit(first());
    }
  }

  @RestController
  @RequestMapping("/streams")
  @Suspending
  static class Streams extends Lister<String> {
    private final Trace trace;

    Streams(Trace trace) {
      this.trace = trace;
    }

    @Override
    String first() {
      return "text";
    }

    @GetMapping("/prices")
    void prices(Output<Price> out, @RequestParam int count) throws Exception {
      forEach(Flux.range(1, count), cents -> out.emit(new Price("tea", cents)));
    }

    @GetMapping("/unread-buffer")
    void unreadBuffer(Output<Integer> out) {
      var buffer = new NettyDataBufferFactory(UnpooledByteBufAllocator.DEFAULT).allocateBuffer(1);
      iterate(Flux.just(buffer)).close();
      out.emit(buffer.getNativeBuffer().refCnt());
    }

    @GetMapping("/brief")
    @JsonView(Brief.class)
    void brief(Output<Price> out) {
      out.emit(new Price("tea", 1));
    }

    @GetMapping(path = "/events", produces = TEXT_EVENT_STREAM_VALUE)
    @ResponseStatus(HttpStatus.ACCEPTED)
    void events(Output<ServerSentEvent<String>> out, ServerHttpResponse response) throws Exception {
      response.getHeaders().set("Sale", "on");
      out.emit(ServerSentEvent.builder("first").id("1").build());
      try {
        trace.hang();
      } finally {
        trace.add("cleaned up");
      }
    }

    @GetMapping("/flood")
    void flood(Output<String> out) throws Exception {
      String chunk = "x".repeat(64 * 1024);
      try {
        for (int i = 0; i < 1000; i++) {
          withTimeout(Duration.ofMillis(200), () -> out.emit(chunk));
        }
      } catch (TimeoutException e) {
        trace.add("held up");
      } finally {
        trace.add("ended");
      }
    }

    @GetMapping("/failing")
    void failing(Output<Price> out) throws Exception {
      HandlerTest.failIf(true);
    }

    @ExceptionHandler
    ResponseEntity<String> failed(IOException failure) {
      return ResponseEntity.status(HttpStatus.CONFLICT).body(failure.getMessage());
    }
  }

  @Test
  void itemsAreEncodedAsThoseOfAFlux() {
    assertThat(client.get("/streams/prices?count=2"))
        .isEqualTo("200 [{\"sku\":\"tea\",\"cents\":1},{\"sku\":\"tea\",\"cents\":2}]");
    assertThat(client.get("/streams/prices?count=0")).isEqualTo("200 []");
    assertThat(client.get("/streams/prices?count=2", "Accept", "application/x-ndjson"))
        .isEqualTo("200 {\"sku\":\"tea\",\"cents\":1}\n{\"sku\":\"tea\",\"cents\":2}");
  }

  @Test
  void itemTypeIsResolvedInTheControllersClass() {
    assertThat(client.get("/streams/inherited")).isEqualTo("200 text");
  }

  @Test
  void jsonViewAppliesToTheItems() {
    assertThat(client.get("/streams/brief")).isEqualTo("200 [{\"sku\":\"tea\"}]");
  }

  @Test
  void eventArrivesWhileTheHandlerRunsAndADisconnectCancelsIt() throws Exception {
    var response = client.stream("/streams/events");
    try (Stream<String> body = response.body()) {
      Iterator<String> lines = body.iterator();
      assertThat(response.statusCode()).isEqualTo(202);
      assertThat(response.headers().firstValue("Sale")).hasValue("on");
      assertThat(lines.next()).matches("id: ?1");
      assertThat(lines.next()).matches("data: ?first");
      trace.waitFor("hanging");
    }

    trace.waitFor("cleaned up");
  }

  @Test
  void emitSuspendsWhileTheClientDoesNotRead() throws Exception {
    try (Socket socket = client.dial("/streams/flood")) {
      trace.waitFor("ended");
    }

    assertThat(trace.all()).containsExactly("held up", "ended");
  }

  @Test
  void failureBeforeTheFirstItemReachesTheExceptionHandler() {
    assertThat(client.get("/streams/failing")).isEqualTo("409 broken");
  }

  @Test
  void contextOfAStreamHasAHookThatReleasesDiscardedBuffers() {
    assertThat(client.get("/streams/unread-buffer")).isEqualTo("200 [0]");
  }
}
