package dev.loopbridge.samples;

import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.completable;
import static dev.loopbridge.rxjava.RxBridge.single;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.functions.Consumer;
import io.reactivex.rxjava3.subjects.CompletableSubject;
import io.vertx.rxjava3.RxHelper;
import io.vertx.rxjava3.core.AbstractVerticle;
import io.vertx.rxjava3.core.Context;
import io.vertx.rxjava3.core.Vertx;
import io.vertx.rxjava3.core.eventbus.Message;
import io.vertx.rxjava3.core.http.HttpServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The samples of vertx.md. */
class VertxPageTest {
  private final Vertx vertx = Vertx.vertx();

  @AfterEach
  void closeVertx() {
    vertx.rxClose().blockingAwait();
  }

  private abstract static class Prices extends AbstractVerticle {
    final Map<String, Integer> cache = new HashMap<>();

    final Single<Integer> fetch(String sku) {
      return vertx.eventBus().<Integer>rxRequest("supplier", sku).map(Message::body);
    }

    final Completable listen(Function<String, Single<Integer>> price) {
      return Completable.defer(() -> vertx
          .eventBus()
          .<String>consumer(
              "price",
              asked -> price.apply(asked.body()).doOnSuccess(asked::reply).subscribe())
          .rxCompletion());
    }
  }

  private static final class Chain extends Prices {
    // sample: vertx-chain
    @Override
    public Completable rxStart() {
      return price("kettle").ignoreElement().andThen(listen(this::price));
    }

    private Single<Integer> price(String sku) {
      return Single.defer(() -> cache.containsKey(sku)
          ? Single.just(cache.get(sku))
          : fetch(sku).doOnSuccess(price -> cache.put(sku, price)));
    }
    // end sample
  }

  private static final class Migrated extends Prices {
    // sample: vertx-body
    @Override
    public Completable rxStart() {
      return completable(() -> {
        await(price("kettle"));
        await(listen(this::price));
      });
    }

    private Single<Integer> price(String sku) {
      return single(() -> {
        if (!cache.containsKey(sku)) {
          cache.put(sku, await(fetch(sku)));
        }
        return cache.get(sku);
      });
    }
    // end sample
  }

  @ParameterizedTest(name = "migrated: {0}")
  @ValueSource(booleans = {false, true})
  void theVerticleFetchesEachPriceOnce(boolean migrated) {
    AtomicInteger fetches = new AtomicInteger();
    vertx.eventBus().<String>consumer("supplier", asked -> {
      fetches.incrementAndGet();
      asked.reply(asked.body().length());
    });
    vertx
        .rxDeployVerticle(migrated ? new Migrated() : new Chain())
        .ignoreElement()
        .blockingAwait();

    for (String sku : List.of("kettle", "pan", "pan")) {
      assertEquals(
          sku.length(), vertx.eventBus().rxRequest("price", sku).blockingGet().body());
    }
    assertThat(fetches).hasValue(2);
  }

  private static final class Catalogue extends AbstractVerticle {
    final CompletableFuture<String> started = new CompletableFuture<>();
    final CompletableFuture<String> ended = new CompletableFuture<>();
    HttpServer server;
    private final Consumer<Throwable> onFailure = ended::completeExceptionally;

    // sample: vertx-stop
    private final CompletableSubject stopped = CompletableSubject.create();

    @Override
    public Completable rxStop() {
      return Completable.fromAction(stopped::onComplete);
    }
    // end sample

    @Override
    @SuppressWarnings("CheckReturnValue") // takeUntil ends the subscription.
    public Completable rxStart() {
      // sample: vertx-handler
      server = vertx.createHttpServer();
      server.requestHandler(request -> completable(() -> {
            String sku = await(request.rxBody()).toString();
            await(request.response().rxEnd(describe(sku)));
          })
          .takeUntil(stopped)
          .subscribe(() -> {}, onFailure));
      // end sample
      return server.rxListen(0, "127.0.0.1").ignoreElement();
    }

    private String describe(String sku) {
      if (sku.equals("kettle")) {
        return "Steel kettle";
      }
      try {
        started.complete(sku);
        sleep(Duration.ofHours(1));
        return "late";
      } finally {
        ended.complete(sku);
      }
    }
  }

  @Test
  void undeployingEndsTheBodyOfAHandler() {
    Catalogue verticle = new Catalogue();
    String deployment = vertx.rxDeployVerticle(verticle).blockingGet();
    HttpResponse<String> answered = post(verticle.server, "kettle").join();
    assertEquals("Steel kettle", answered.body());
    assertEquals(HttpClient.Version.HTTP_2, answered.version());
    var unanswered = post(verticle.server, "pan");
    assertEquals("pan", verticle.started.join());

    vertx.rxUndeploy(deployment).blockingAwait();

    assertEquals("pan", verticle.ended.join());
    assertThrows(CompletionException.class, unanswered::join);
  }

  private static CompletableFuture<HttpResponse<String>> post(HttpServer server, String body) {
    HttpRequest request = HttpRequest.newBuilder(
            URI.create("http://127.0.0.1:" + server.actualPort()))
        .POST(HttpRequest.BodyPublishers.ofString(body))
        .build();
    return HttpClient.newHttpClient().sendAsync(request, HttpResponse.BodyHandlers.ofString());
  }

  @Test
  void aThreadBoundCallIsMadeOnTheEventLoop() {
    io.vertx.core.Context context = vertx.getDelegate().getOrCreateContext();
    Supplier<Single<Boolean>> query = () -> Single.just(Context.isOnEventLoopThread());

    Single<Boolean> onItsThread = single(() -> {
      // sample: vertx-thread-bound
      return await(Single.defer(query::get).subscribeOn(RxHelper.scheduler(context)));
      // end sample
    });

    assertTrue(onItsThread.subscribeOn(RxHelper.scheduler(context)).blockingGet());
    assertFalse(single(() -> await(query.get()))
        .subscribeOn(RxHelper.scheduler(context))
        .blockingGet());
  }
}
