package dev.loopbridge.vertx;

import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.single;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.json.JsonObject;
import io.vertx.rxjava3.SingleHelper;
import io.vertx.rxjava3.core.RxHelper;
import io.vertx.rxjava3.core.Vertx;
import io.vertx.rxjava3.core.http.HttpClient;
import io.vertx.rxjava3.core.http.HttpClientResponse;
import io.vertx.rxjava3.core.http.HttpServerRequest;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The manual's two ways round the monitor that Vert.x holds while it hands over an HTTP/2 stream. */
class Http2Test extends VertxFixture {
  private static final int REQUESTS = 100;

  @Test
  void theMultiplexImplementationHoldsNoMonitor() {
    JsonObject options = new JsonObject().put("http2MultiplexImplementation", true);
    assumeTrue(
        new HttpServerOptions(options).toJson().containsKey("http2MultiplexImplementation"),
        "Vert.x 5");

    assertEachEchoIsRight(
        options,
        request -> single(() -> await(bodyOf(request))),
        response -> single(() -> await(await(response).rxBody()).toString()));
  }

  @Test
  void aBodyThatStartsInALaterHandlerReadsAPausedRequestAndAChainReadsTheResponse() {
    assertEachEchoIsRight(
        new JsonObject(),
        request -> {
          request.pause();
          return single(() -> await(bodyOf(request.resume())))
              .subscribeOn(RxHelper.scheduler(Vertx.currentContext()));
        },
        response ->
            single(() -> await(response.flatMap(HttpClientResponse::rxBody)).toString()));
  }

  private void assertEachEchoIsRight(
      JsonObject options,
      Function<HttpServerRequest, Single<String>> readRequest,
      Function<Single<HttpClientResponse>, Single<String>> readResponse) {
    int port = onContext(() -> vertx
            .createHttpServer(new HttpServerOptions(options))
            .requestHandler(request -> readRequest
                .apply(request)
                .onErrorReturn(Throwable::toString)
                .flatMapCompletable(request.response()::rxEnd)
                .subscribe())
            .rxListen(0, LOOPBACK))
        .actualPort();
    HttpClient client = vertx.createHttpClient(new HttpClientOptions(options)
        .setProtocolVersion(HttpVersion.HTTP_2)
        .setHttp2ClearTextUpgrade(false));

    long right = onContext(() -> Flowable.range(0, REQUESTS)
        .map(id -> "request " + id)
        .flatMapSingle(
            text -> client
                .rxRequest(HttpMethod.POST, port, LOOPBACK, "/")
                .flatMap(request -> readResponse.apply(Single.defer(() -> request.rxSend(text))))
                .map(text::equals),
            false,
            16)
        .filter(same -> same)
        .count());

    assertEquals(REQUESTS, right);
    assertEquals(List.of(), warnings.messagesWith(""));
  }

  private static Single<String> bodyOf(HttpServerRequest request) {
    return SingleHelper.<Buffer>toSingle(
            handler -> request.getDelegate().body().onComplete(handler))
        .map(Buffer::toString);
  }
}
