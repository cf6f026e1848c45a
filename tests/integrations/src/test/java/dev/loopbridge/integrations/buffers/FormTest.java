package dev.loopbridge.integrations.buffers;

import static dev.loopbridge.reactor.ReactorBridge.awaitCompletion;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.AsyncFunction;
import io.netty.handler.codec.http.multipart.HttpData;
import io.netty.handler.codec.http.multipart.MemoryAttribute;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServerRequest;

/** A body gets the parts of a form if the chain has retained them, and an error if it has not. */
class FormTest extends NettyFixture {
  private static final String REFUSAL = "receiveForm().map(HttpData::retain)";

  @SuppressWarnings("ImmutableEnumChecker")
  enum Decoder {
    DEFAULT(HttpServerRequest::receiveForm),
    ON_THE_EVENT_LOOP(request -> request.receiveForm(form -> form.maxInMemorySize(-1))),
    ON_DISK(request -> request.receiveForm(form -> form.maxInMemorySize(0))),
    STREAMING(request -> request.receiveForm(form -> form.maxInMemorySize(-1).streaming(true)));

    final Function<HttpServerRequest, Flux<HttpData>> parts;

    Decoder(Function<HttpServerRequest, Flux<HttpData>> parts) {
      this.parts = parts;
    }
  }

  /** All but the first reach the bridge with a count of one, as a lent part does. */
  @SuppressWarnings("ImmutableEnumChecker")
  enum Owned {
    RETAINED(parts -> parts.map(HttpData::retain)),
    COPIED(parts -> parts.map(HttpData::copy)),
    RETAINED_AND_COLLECTED(
        parts -> parts.map(HttpData::retain).collectList().flatMapIterable(all -> all)),
    RETAINED_AND_MOVED(parts -> parts.map(HttpData::retain).publishOn(Schedulers.parallel()));

    final UnaryOperator<Flux<HttpData>> operators;

    Owned(UnaryOperator<Flux<HttpData>> operators) {
      this.operators = operators;
    }
  }

  static Stream<Arguments> decoders() {
    return Bridge.eachWith(Decoder.values());
  }

  static Stream<Arguments> owned() {
    return Bridge.eachWith(Owned.values());
  }

  @ParameterizedTest
  @EnumSource
  void theUnmigratedChainReadsTheForm(Decoder decoder) {
    HttpClient client = serve((request, response) ->
        response.sendString(joined(decoder.parts.apply(request).map(FormTest::valueOf))));

    assertThat(answers(client)).containsOnly("abc");
  }

  @ParameterizedTest
  @MethodSource("decoders")
  void partsThatNobodyHasRetainedAreRefused(Bridge bridge, Decoder decoder) {
    assertRefused(request -> read(bridge.iterate(decoder.parts.apply(request)), p -> valueOf(p)));
  }

  @ParameterizedTest
  @EnumSource
  void anAwaitOfTheFirstPartIsRefusedToo(Bridge bridge) {
    assertRefused(request -> valueOf(bridge.awaitFirst(request.receiveForm())));
  }

  @ParameterizedTest
  @EnumSource
  void aChainThatTakesOnlyOnePartIsRefusedToo(Decoder decoder) {
    assertRefused(request -> valueOf(awaitSingle(decoder.parts.apply(request).take(1))));
  }

  @ParameterizedTest
  @EnumSource
  void anAwaitOfAllPartsIsRefusedToo(Bridge bridge) {
    assertRefused(request -> read(bridge.awaitList(request.receiveForm()), FormTest::valueOf));
  }

  @ParameterizedTest
  @MethodSource("owned")
  void partsThatTheReaderOwnsArriveInOrder(Bridge bridge, Owned owned) {
    HttpClient client = answerWith(request -> read(
        bridge.iterate(owned.operators.apply(request.receiveForm())), FormTest::valueAndRelease));

    assertThat(answers(client)).containsOnly("abc");
  }

  @Test
  void awaitCompletionNeedsNoRetain() {
    HttpClient client = answerWith(request -> {
      StringBuilder values = new StringBuilder();
      awaitCompletion(request.receiveForm().doOnNext(part -> values.append(valueOf(part))));
      return values.toString();
    });

    assertThat(answers(client)).containsOnly("abc");
  }

  @Test
  void anOwnedPartArrivesEvenIfItsSourceNeverEnds() throws IOException {
    HttpData part = new MemoryAttribute("name", "value");
    Flux<HttpData> endless = Flux.just(part).concatWith(Mono.never());

    assertEquals("value", mono(() -> valueAndRelease(iterate(endless).next())).block(PATIENCE));
  }

  @Test
  void anOwnedPartIsDiscardedIfTheReaderLeavesBeforeItArrives() throws IOException {
    HttpData part = new MemoryAttribute("name", "value");
    Flux<HttpData> endless = Flux.just(part).concatWith(Mono.never());

    mono(() -> iterate(endless, HttpData::release).close()).block(PATIENCE);

    turnUntil(() -> part.refCnt() == 0);
    assertEquals(0, part.refCnt());
  }

  @Test
  void anOwnedPartArrivesBeforeTheErrorThatFollowsIt() throws IOException {
    HttpData part = new MemoryAttribute("name", "value");
    Flux<HttpData> failing = Flux.just(part).concatWith(Mono.error(new IOException("cut")));

    Flux<String> values = flux(out -> forEach(failing, each -> out.emit(valueAndRelease(each))));

    assertEquals(
        "value, cut",
        joined(values.onErrorResume(e -> Mono.just(", " + e.getMessage()))).block(PATIENCE));
  }

  private void assertRefused(AsyncFunction<HttpServerRequest, String> body) {
    assertThat(answers(answerWith(body)))
        .allSatisfy(answer -> assertThat(answer).contains(REFUSAL));
  }

  /** The error of {@code body}, if it has one, becomes the answer. */
  private HttpClient answerWith(AsyncFunction<HttpServerRequest, String> body) {
    return serve((request, response) -> response.sendString(
        mono(() -> body.apply(request)).onErrorResume(error -> Mono.just(error.toString()))));
  }

  /** Posts the values a, b and c, as multipart forms and as URL-encoded ones. */
  private static List<String> answers(HttpClient client) {
    return Flux.range(0, Integer.getInteger("stress.rounds", 4))
        .flatMap(
            id -> client
                .post()
                .uri("/")
                .sendForm((request, form) ->
                    form.multipart(id % 2 == 0).attr("1", "a").attr("2", "b").attr("3", "c"))
                .responseSingle((response, body) -> body.asString())
                .defaultIfEmpty("no body"),
            16)
        .collectList()
        .block(PATIENCE);
  }

  private static String valueAndRelease(HttpData part) {
    String value = valueOf(part);
    part.release();
    return value;
  }

  private static String valueOf(HttpData part) {
    try {
      return part.getString();
    } catch (IOException e) {
      throw Exceptions.propagate(e);
    }
  }
}
