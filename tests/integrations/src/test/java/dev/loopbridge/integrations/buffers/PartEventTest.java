package dev.loopbridge.integrations.buffers;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitFirst;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.rxjava.RxBridge;
import dev.loopbridge.spring.Suspending;
import dev.loopbridge.spring.autoconfigure.LoopbridgeAutoConfiguration;
import io.reactivex.rxjava3.core.Flowable;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.PooledDataBuffer;
import org.springframework.http.HttpStatus;
import org.springframework.http.codec.multipart.FilePartEvent;
import org.springframework.http.codec.multipart.FormPartEvent;
import org.springframework.http.codec.multipart.PartEvent;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.config.DelegatingWebFluxConfiguration;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Multipart uploads that end early. The fixture checks that each buffer is released once. */
class PartEventTest extends NettyFixture {
  private static final int ROUNDS = Integer.getInteger("stress.rounds", 3);
  private static final String CONTENT = "x".repeat(1 << 20);
  private static final String FILE_HEADERS =
      "--cut\r\nContent-Disposition: form-data; name=file; filename=a.txt\r\n\r\n";
  private static final String FILE = FILE_HEADERS + CONTENT + "\r\n--cut--\r\n";

  private final Uploads uploads = new Uploads();

  @RestController
  static class Uploads {
    final Semaphore eventsRead = new Semaphore(0);

    @PostMapping("/describe")
    @Suspending
    String describe(@RequestBody Flux<PartEvent> events) throws Exception {
      StringBuilder text = new StringBuilder();
      Flux<PartEvent> fieldsAndRest = events.publish(shared -> Flux.merge(
          shared.filter(FormPartEvent.class::isInstance),
          shared.filter(event -> !(event instanceof FormPartEvent))));
      forEach(fieldsAndRest, event -> {
        text.append(event instanceof FormPartEvent field ? field.name() + "=" : "")
            .append(event instanceof FilePartEvent file ? file.filename() + "=" : "")
            .append(event.content().toString(US_ASCII))
            .append(event.isLast() ? ";" : "");
        release(event);
      });
      return text + "end";
    }

    @PostMapping("/reject/chain")
    Mono<Void> rejectInAChain(@RequestBody Flux<PartEvent> events) {
      return events.concatMap(event -> Mono.error(rejection(event))).then();
    }

    @PostMapping("/reject/iterate")
    @Suspending
    void reject(@RequestBody Flux<PartEvent> events) throws Exception {
      Sinks.Empty<Void> received = Sinks.empty();
      AsyncIterator<PartEvent> items = iterate(events.doOnComplete(received::tryEmitEmpty));
      await(received.asMono());
      throw rejection(items.next());
    }

    @PostMapping("/reject/at-once")
    @Suspending
    void rejectAtOnce(@RequestBody Flux<PartEvent> events) {
      throw rejection(iterate(events).next());
    }

    @PostMapping("/reject/with-hook")
    @Suspending
    void rejectWithAHook(@RequestBody Flux<PartEvent> events) {
      throw rejection(iterate(events, Uploads::release).next());
    }

    @PostMapping("/reject/contents")
    @Suspending
    void rejectTheContents(@RequestBody Flux<PartEvent> events) {
      DataBufferUtils.release(iterate(events.map(PartEvent::content)).next());
      throw new ResponseStatusException(HttpStatus.FORBIDDEN);
    }

    @PostMapping("/reject/first")
    @Suspending
    void rejectTheFirst(@RequestBody Flux<PartEvent> events) throws Exception {
      throw rejection(awaitFirst(events));
    }

    @PostMapping("/reject/rx")
    @Suspending
    void rejectThroughRx(@RequestBody Flowable<PartEvent> events) {
      throw rejection(RxBridge.iterate(events).next());
    }

    @PostMapping("/reject/builder")
    Mono<Void> rejectInABuilder(@RequestBody Flux<PartEvent> events) {
      return mono(() -> Mono.error(rejection(iterate(events, Uploads::release).next())))
          .flatMap(Mono::then);
    }

    @PostMapping("/read/chain")
    Mono<Void> readInAChain(@RequestBody Flux<PartEvent> events) {
      return events.concatMap(event -> Mono.fromRunnable(() -> consume(event))).then();
    }

    @PostMapping("/read/awaited-chain")
    @Suspending
    void readInAnAwaitedChain(@RequestBody Flux<PartEvent> events) throws Exception {
      await(events.doOnNext(this::consume).then());
    }

    @PostMapping("/read/iterate")
    @Suspending
    void read(@RequestBody Flux<PartEvent> events) throws Exception {
      forEach(events, this::consume);
    }

    @PostMapping("/read/with-hook")
    @Suspending
    void readWithAHook(@RequestBody Flux<PartEvent> events) throws Exception {
      forEach(events, Uploads::release, this::consume);
    }

    @PostMapping("/read/builder")
    Mono<Void> readInABuilder(@RequestBody Flux<PartEvent> events) {
      return mono(() -> forEach(events, Uploads::release, this::consume));
    }

    @PostMapping("/read/builder-under-hook")
    Mono<Void> readInABuilderUnderAHook(@RequestBody Flux<PartEvent> events) {
      return mono(() -> forEach(events, this::consume))
          .doOnDiscard(PartEvent.class, Uploads::release);
    }

    private void consume(PartEvent event) {
      release(event);
      eventsRead.release();
    }

    private static ResponseStatusException rejection(PartEvent first) {
      release(first);
      return new ResponseStatusException(HttpStatus.FORBIDDEN);
    }

    /** Unlike DataBufferUtils.release, this does not overlook a buffer that is already free. */
    private static void release(PartEvent event) {
      if (event.content() instanceof PooledDataBuffer pooled) {
        pooled.release();
      }
    }
  }

  @Test
  void aSuspendingHandlerSeesEachEventEvenIfAnotherBranchDiscardsIt() {
    String form = "--cut\r\nContent-Disposition: form-data; name=field\r\n\r\none\r\n"
        + "--cut\r\nContent-Disposition: form-data; name=raw\r\nContent-Type: a/b\r\n\r\ntwo\r\n"
        + FILE_HEADERS + "three\r\n--cut--\r\n";

    repeatOnAServer(socket -> {
      write(socket, head("/describe", form) + form);
      assertThat(readUntil(socket, ";end")).endsWith("field=one;two;a.txt=three;end");
    });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"chain", "iterate", "at-once", "with-hook", "contents", "first", "rx", "builder"})
  void anUploadIsRejectedAtItsFirstEvent(String handler) {
    repeatOnAServer(socket -> {
      write(socket, head("/reject/" + handler, FILE) + FILE);
      assertThat(readUntil(socket, "\r\n")).contains("403");
    });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"chain", "awaited-chain", "iterate", "with-hook", "builder", "builder-under-hook"})
  void theClientAbortsAnUpload(String handler) {
    repeatOnAServer(socket -> {
      uploads.eventsRead.drainPermits();
      write(socket, head("/read/" + handler, FILE) + FILE.substring(0, 100_000));
      assertTrue(uploads.eventsRead.tryAcquire(3, PATIENCE.toSeconds(), TimeUnit.SECONDS));
    });
  }

  @Test
  void anEventThatAnAwaitReturnsIsNotAlsoDiscarded() {
    List<PartEvent> discarded = new ArrayList<>();
    Flux<PartEvent> asSpringReadsThem = Flux.concat(
            FormPartEvent.create("a", ""), FormPartEvent.create("b", ""))
        .concatMap(Mono::just);

    PartEvent first = mono(() -> awaitFirst(asSpringReadsThem))
        .doOnDiscard(PartEvent.class, discarded::add)
        .block(PATIENCE);

    assertThat(first.name()).isEqualTo("a");
    assertThat(discarded).isEmpty();
  }

  private void repeatOnAServer(ThrowingConsumer<Socket> client) {
    new ReactiveWebApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(LoopbridgeAutoConfiguration.class))
        .withUserConfiguration(DelegatingWebFluxConfiguration.class)
        .withBean(Uploads.class, () -> uploads)
        .run(context -> {
          var handler = WebHttpHandlerBuilder.applicationContext(context).build();
          serve(new ReactorHttpHandlerAdapter(handler)::apply);
          for (int round = 0; round < ROUNDS; round++) {
            try (Socket socket = connect()) {
              client.accept(socket);
            }
          }
          turnUntil(() -> allocator.live() == 0);
        });
  }

  private static String head(String path, String body) {
    return "POST " + path + " HTTP/1.1\r\nHost: test\r\nContent-Length: " + body.length()
        + "\r\nContent-Type: multipart/form-data; boundary=cut\r\n\r\n";
  }
}
