package dev.loopbridge.vertx;

import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.forEach;
import static dev.loopbridge.rxjava.RxBridge.single;
import static dev.loopbridge.rxjava.RxBridge.toFuture;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.AsyncFunction;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.rxjava3.SingleHelper;
import io.vertx.rxjava3.core.Vertx;
import io.vertx.rxjava3.core.http.HttpClient;
import io.vertx.rxjava3.core.http.HttpClientRequest;
import io.vertx.rxjava3.core.http.HttpClientResponse;
import io.vertx.rxjava3.core.http.HttpServerRequest;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Vert.x drops the data that arrives while a stream has no handler, so a body has to ask for it
 * before the event loop goes on.
 */
class HotStreamTest {
  private static final String LOOPBACK = "127.0.0.1";
  private static final int REQUESTS = Integer.getInteger("stress.rounds", 100);
  private static final int AT_ONCE = 16;

  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(2));
  private final HttpClient client =
      vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(AT_ONCE));

  @AfterEach
  void close() {
    vertx.rxClose().blockingAwait();
  }

  @Test
  void aHandlerThatAwaitsTheRequestsBodyGetsAllOfIt() {
    int port = echoThrough(request -> single(() -> await(bodyOf(request)).toString()));

    assertEquals(0, wrongEchoes(port, HotStreamTest::sendAsAChain));
  }

  @Test
  void aHandlerThatIteratesOverTheRequestGetsAllOfIt() {
    int port = echoThrough(request -> single(() -> {
      StringBuilder text = new StringBuilder();
      forEach(request.toFlowable(), text::append);
      return text.toString();
    }));

    assertEquals(0, wrongEchoes(port, HotStreamTest::sendAsAChain));
  }

  @Test
  void aClientThatAwaitsTheResponseAndThenItsBodyGetsAllOfIt() {
    assertEquals(0, wrongEchoesWhenAwaiting(response -> await(response)));
  }

  @Test
  void aClientThatAwaitsAFutureOfTheResponseAndThenItsBodyGetsAllOfIt() {
    assertEquals(0, wrongEchoesWhenAwaiting(response -> toFuture(response).await()));
  }

  private long wrongEchoesWhenAwaiting(
      AsyncFunction<Single<HttpClientResponse>, HttpClientResponse> awaitResponse) {
    int port = echoThrough(request -> bodyOf(request).map(Object::toString));
    return wrongEchoes(
        port,
        (request, text) -> single(() -> {
          HttpClientResponse response = awaitResponse.apply(await(request).rxSend(text));
          return await(response.rxBody()).toString();
        }));
  }

  private static Single<String> sendAsAChain(Single<HttpClientRequest> request, String text) {
    return request.flatMap(
        open -> open.rxSend(text).flatMap(HttpClientResponse::rxBody).map(Object::toString));
  }

  /** As {@code request.rxBody()}, which Vert.x 4 lacks. */
  private static Single<Buffer> bodyOf(HttpServerRequest request) {
    return SingleHelper.toSingle(handler -> request.getDelegate().body().onComplete(handler));
  }

  private int echoThrough(Function<HttpServerRequest, Single<String>> reader) {
    return vertx
        .createHttpServer()
        .requestHandler(request -> reader
            .apply(request)
            .onErrorReturn(Throwable::toString)
            .flatMapCompletable(request.response()::rxEnd)
            .subscribe())
        .rxListen(0, LOOPBACK)
        .blockingGet()
        .actualPort();
  }

  /** Sends bodies of one to several chunks, no two alike. */
  private long wrongEchoes(
      int port, BiFunction<Single<HttpClientRequest>, String, Single<String>> send) {
    return Flowable.range(0, REQUESTS)
        .map(id -> ("<" + id + ">").repeat(1 + id % 4 * 2_000))
        .flatMapSingle(
            text -> send.apply(
                    Single.defer(() -> client.rxRequest(HttpMethod.POST, port, LOOPBACK, "/")),
                    text)
                .map(text::equals)
                .timeout(5, TimeUnit.SECONDS)
                .onErrorReturnItem(false),
            false,
            AT_ONCE)
        .filter(right -> !right)
        .count()
        .blockingGet();
  }
}
