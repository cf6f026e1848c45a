package dev.loopbridge.vertx;

import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.completable;
import static dev.loopbridge.rxjava.RxBridge.single;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.json.JsonObject;
import io.vertx.rxjava3.RxHelper;
import io.vertx.rxjava3.SingleHelper;
import io.vertx.rxjava3.core.Vertx;
import io.vertx.rxjava3.core.http.HttpClient;
import io.vertx.rxjava3.core.http.HttpClientResponse;
import io.vertx.rxjava3.core.http.HttpServerRequest;
import io.vertx.rxjava3.core.http.HttpServerResponse;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Vert.x holds a connection's monitor while it hands over an HTTP/2 request or response, whose
 * methods need that monitor. The server and the client here share a context, and one of its fields.
 */
class Http2Test extends VertxFixture {
  private static final int REQUESTS = 200;

  /** How a step that uses a request or a response is written. */
  enum Style {
    CHAIN,
    RX_BODY,
    REACTOR_BODY,
    BODY_UNDER_A_CHAIN_IN_A_BODY;

    <T> Single<T> of(Callable<Single<T>> step) {
      return switch (this) {
        case CHAIN -> Single.defer(step::call);
        case RX_BODY -> single(() -> await(step.call()));
        case REACTOR_BODY -> Single.fromPublisher(mono(() -> await(step.call())));
        case BODY_UNDER_A_CHAIN_IN_A_BODY -> single(() -> await(RX_BODY.of(step).hide()));
      };
    }
  }

  private HttpClientOptions clientOptions;
  private HttpServerOptions serverOptions;

  @BeforeEach
  void useDefaultOptions() {
    serverOptions = new HttpServerOptions();
    clientOptions = new HttpClientOptions()
        .setProtocolVersion(HttpVersion.HTTP_2)
        .setHttp2ClearTextUpgrade(false);
  }

  @ParameterizedTest
  @EnumSource
  void aServerLosesNoDataAndNoUpdate(Style style) {
    assertNothingIsLost(style, response -> response.flatMap(this::read));
  }

  @ParameterizedTest
  @EnumSource
  void aClientLosesNoDataAndNoUpdate(Style style) {
    assertNothingIsLost(
        Style.CHAIN, response -> response.flatMap(its -> style.of(() -> read(its))));
  }

  @Test
  void aBodyReadsTheResponseThatItHasAwaited() {
    assertNothingIsLostBetweenBodies();
  }

  @Test
  void aConnectionIsUpgradedFromHttp1() {
    clientOptions.setHttp2ClearTextUpgrade(true);

    assertNothingIsLostBetweenBodies();
  }

  @Test
  void theRequestsComeOverManyConnections() {
    assertNothingIsLost(Style.RX_BODY, this::readInABody, 8);
  }

  @Test
  void theTransportIsNative() {
    Vertx nativeVertx = Vertx.vertx(new VertxOptions().setPreferNativeTransport(true));
    afterTest(() -> nativeVertx.rxClose().blockingAwait());
    assumeTrue(nativeVertx.isNativeTransportEnabled(), "Linux");
    vertx = nativeVertx;
    context = vertx.getDelegate().getOrCreateContext();

    assertNothingIsLostBetweenBodies();
  }

  @Test
  void theServerUsesTheMultiplexImplementation() {
    serverOptions =
        new HttpServerOptions(new JsonObject().put("http2MultiplexImplementation", true));
    assumeTrue(serverOptions.toJson().containsKey("http2MultiplexImplementation"), "Vert.x 5");

    assertNothingIsLostBetweenBodies();
  }

  /** On Vert.x 4.5 the chain calls the body under two monitors, and then neither can be lent. */
  @Test
  void aProxysBodyReadsAResponseThatWasPausedForIt() {
    HttpClient client = vertx.createHttpClient(clientOptions);
    int backEnd = serve(request -> request.response().rxEnd("payload"));
    Function<Integer, Single<HttpClientResponse>> get =
        port -> client.rxRequest(HttpMethod.GET, port, LOOPBACK, "/").flatMap(its -> its.rxSend());
    int proxy = serve(request -> get.apply(backEnd).flatMapCompletable(response -> {
      HttpServerResponse out = request.response().setChunked(true);
      response.pause();
      Completable rest = completable(() -> {
        out.putTrailer("via", "proxy");
        await(out.rxEnd(await(response.resume().rxBody()).toString()));
      });
      return out.rxWrite("head, ").andThen(rest.subscribeOn(RxHelper.scheduler(context)));
    }));

    List<String> answers = onContext(() -> Flowable.range(0, REQUESTS)
        .flatMapSingle(any -> get.apply(proxy).flatMap(this::read), false, 16)
        .distinct()
        .toList());

    assertEquals(List.of("head, payload"), answers);
    assertEquals(List.of(), warnings.messagesWith(""));
  }

  private void assertNothingIsLostBetweenBodies() {
    assertNothingIsLost(Style.RX_BODY, this::readInABody);
  }

  private void assertNothingIsLost(
      Style server, Function<Single<HttpClientResponse>, Single<String>> client) {
    assertNothingIsLost(server, client, 1);
  }

  private void assertNothingIsLost(
      Style server, Function<Single<HttpClientResponse>, Single<String>> client, int connections) {
    int port = onContext(() -> vertx
            .createHttpServer(serverOptions)
            .requestHandler(request -> server
                .of(() -> read(request))
                .onErrorReturn(Throwable::toString)
                .flatMapCompletable(request.response()::rxEnd)
                .subscribe())
            .rxListen(0, LOOPBACK))
        .actualPort();
    List<HttpClient> clients = Flowable.<HttpClient>fromCallable(
            () -> vertx.createHttpClient(clientOptions))
        .repeat(connections)
        .toList()
        .blockingGet();

    List<String> wrong = onContext(() -> Flowable.range(0, REQUESTS)
        .flatMapMaybe(
            id -> clients
                .get(id % connections)
                .rxRequest(HttpMethod.POST, port, LOOPBACK, "/")
                .flatMap(request -> client.apply(Single.defer(() -> request.rxSend("no. " + id))))
                .filter(echo -> !echo.equals("no. " + id)),
            false,
            16)
        .toList());

    assertEquals(List.of(), wrong);
    assertEquals(2 * REQUESTS, onContext(() -> Single.just(updates)));
    assertEquals(List.of(), warnings.messagesWith(""));
  }

  private Single<String> readInABody(Single<HttpClientResponse> response) {
    return single(() -> await(read(await(response))));
  }

  private Single<String> read(HttpServerRequest request) {
    assertEquals(HttpVersion.HTTP_2, request.version());
    request.response().putHeader("content-type", "text/plain");
    update();
    return SingleHelper.<Buffer>toSingle(
            handler -> request.getDelegate().body().onComplete(handler))
        .map(Buffer::toString);
  }

  private Single<String> read(HttpClientResponse response) {
    response.exceptionHandler(reported::add);
    update();
    return response.rxBody().map(Object::toString);
  }
}
