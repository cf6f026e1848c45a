package dev.loopbridge.integrations.buffers;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitLast;
import static dev.loopbridge.reactor.ReactorBridge.awaitList;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Task;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.netty.ByteBufFlux;
import reactor.netty.channel.AbortedException;
import reactor.netty.http.client.HttpClient;

/**
 * A body that stops reading leaves each buffer released exactly once, which the fixture checks. Under
 * {@code sendString}, reactor-netty puts a hook in the Context that releases what is discarded.
 */
class UnreadBuffersTest extends NettyFixture {
  private static final int PARTS = 20;

  @SuppressWarnings("ImmutableEnumChecker")
  enum Chain {
    LENT(parts -> parts),
    LENT_BEHIND_AN_OPERATOR(parts -> parts.doOnNext(any -> {})),
    LENT_WHOLE(parts -> parts.aggregate().flux()),
    RETAINED(ByteBufFlux::retain),
    RETAINED_BY_MAP(parts -> parts.map(ByteBuf::retain)),
    RETAINED_WHOLE(parts -> parts.aggregate().retain().flux());

    final Function<ByteBufFlux, Flux<ByteBuf>> operators;

    Chain(Function<ByteBufFlux, Flux<ByteBuf>> operators) {
      this.operators = operators;
    }

    boolean retains() {
      return name().startsWith("RETAINED");
    }

    void finishWith(ByteBuf taken) {
      if (retains()) {
        taken.release();
      }
    }
  }

  enum Ending {
    EARLY_EXIT,
    EARLY_EXIT_WITH_A_SMALL_PREFETCH,
    THROW,
    SOURCE_ERROR,
    TIMEOUT,
    CANCEL,
    ONLY_THE_LAST,
    UNREAD_FUTURE
  }

  static Stream<Arguments> cases() {
    return Stream.of(Chain.values())
        .flatMap(chain -> Stream.of(Ending.values())
            .flatMap(ending -> Stream.of(true, false)
                .filter(hook -> hook || !chain.retains())
                .map(hook -> Arguments.of(chain, ending, hook))));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void unreadBuffersAreReleasedOnce(Chain chain, Ending ending, boolean underAHook) {
    giveOwnCountsIfNeededBy(chain);
    HttpClient client = serve((request, response) -> {
      Mono<String> body = mono(() -> {
        stopReading(chain, chain.operators.apply(request.receive()), ending);
        return "stopped";
      });
      return underAHook
          ? response.sendString(body.flux())
          : body.flatMap(text -> response.sendString(Mono.just(text)).then());
    });

    assertEquals("stopped", post(client, partsOf(0, PARTS)).block(PATIENCE));
  }

  @Test
  void retainedBuffersThatAreNotReadGoToTheIteratorsOwnHook() {
    HttpClient client = serve((request, response) -> mono(() -> {
          Sinks.Empty<Void> received = Sinks.empty();
          Flux<ByteBuf> parts =
              request.receive().retain().doFinally(any -> received.tryEmitEmpty());
          AsyncIterator<ByteBuf> items = iterate(parts, ByteBuf::release);
          await(received.asMono());
          return textAndRelease(items.next());
        })
        .flatMap(text -> response.sendString(Mono.just(text)).then()));

    assertEquals("<0.0>", post(client, partsOf(0, PARTS)).block(PATIENCE));
  }

  @Test
  void unreadWebSocketFramesAreReleasedOnce() {
    HttpClient client = serve((request, response) ->
        response.sendWebsocket((in, out) -> out.sendString(flux(replies -> {
          CountDownLatch arrivals = new CountDownLatch(PARTS);
          var frames = iterate(in.receiveFrames().doOnNext(frame -> arrivals.countDown()));
          toThread(() -> arrivals.await(PATIENCE.toSeconds(), TimeUnit.SECONDS));
          replies.emit(text(frames.next().content()));
        }))));

    String reply = client
        .websocket()
        .uri("/")
        .handle((in, out) -> in.receive()
            .asString()
            .mergeWith(out.sendString(partsOf(0, PARTS)).then().cast(String.class)))
        .blockLast(PATIENCE);

    assertEquals("<0.0>", reply);
  }

  /** An aborted {@code aggregate()} releases its parts twice under a hook, in a plain chain too. */
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*WHOLE")
  void anUploadThatTheClientAbortsLeavesNothingBehind(Chain chain) {
    giveOwnCountsIfNeededBy(chain);
    Sinks.Empty<Void> reading = Sinks.empty();
    Sinks.One<Throwable> ending = Sinks.one();
    HttpClient client = serve((request, response) -> response.sendString(mono(() -> {
      try {
        Flux<ByteBuf> parts = chain.operators.apply(request.receive());
        return "read "
            + awaitList(parts.doOnRequest(n -> reading.tryEmitEmpty())).size();
      } catch (Throwable aborted) {
        ending.tryEmitValue(aborted);
        return null; // reactor-netty 1.2 leaks a response to a connection that has closed.
      }
    })));

    post(client, partsOf(0, PARTS).concatWith(Mono.never()))
        .takeUntilOther(reading.asMono().publishOn(Schedulers.fromExecutor(loop)))
        .block(PATIENCE);

    assertThat(ending.asMono().block(PATIENCE))
        .isInstanceOfAny(CancelledError.class, AbortedException.class);
  }

  /** Behind an operator of the user's, only a buffer's own count shows that it was retained. */
  private void giveOwnCountsIfNeededBy(Chain chain) {
    if (chain.retains()) {
      allocator.giveSlicesTheirOwnCounts();
    }
  }

  private static void stopReading(Chain chain, Flux<ByteBuf> source, Ending ending)
      throws Exception {
    Sinks.Empty<Void> ended = Sinks.empty();
    Flux<ByteBuf> parts = source.doFinally(signal -> ended.tryEmitEmpty());
    Flux<ByteBuf> endless = parts.concatWith(Mono.never());
    switch (ending) {
      case EARLY_EXIT -> {
        AsyncIterator<ByteBuf> items = iterate(parts);
        await(ended.asMono());
        chain.finishWith(items.next());
      }
      case EARLY_EXIT_WITH_A_SMALL_PREFETCH ->
        chain.finishWith(iterate(parts, 4).next());
      case THROW ->
        assertThrows(
            IOException.class,
            () -> forEach(parts, part -> {
              chain.finishWith(part);
              throw new IOException("refused");
            }));
      case SOURCE_ERROR ->
        assertThrows(
            IOException.class,
            () -> awaitList(parts.concatWith(Mono.error(new IOException("cut short")))));
      case TIMEOUT ->
        assertThrows(
            TimeoutException.class,
            () -> withTimeout(Duration.ofMillis(5), () -> awaitList(endless)));
      case CANCEL -> {
        Task<?> reader = createTask(() -> awaitList(endless));
        await(ended.asMono());
        reader.cancel();
        assertThrows(CancelledError.class, reader::await);
      }
      case ONLY_THE_LAST -> chain.finishWith(awaitLast(parts));
      case UNREAD_FUTURE -> {
        var unused = toFuture(Mono.fromDirect(parts.take(1)));
      }
    }
  }
}
