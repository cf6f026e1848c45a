package dev.loopbridge.samples;

import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.completable;
import static dev.loopbridge.rxjava.RxBridge.single;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.functions.Consumer;
import io.vertx.rxjava3.RxHelper;
import io.vertx.rxjava3.core.AbstractVerticle;
import io.vertx.rxjava3.core.Context;
import io.vertx.rxjava3.core.Vertx;
import io.vertx.rxjava3.core.eventbus.Message;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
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

    abstract Single<Integer> price(String sku);

    final Single<Integer> fetch(String sku) {
      return vertx.eventBus().<Integer>rxRequest("supplier", sku).map(Message::body);
    }

    final Completable listen() {
      return Completable.defer(() -> vertx
          .eventBus()
          .<String>consumer(
              "price", asked -> price(asked.body()).doOnSuccess(asked::reply).subscribe())
          .rxCompletion());
    }
  }

  private static final class Chain extends Prices {
    // sample: vertx-chain
    @Override
    public Completable rxStart() {
      return price("kettle").ignoreElement().andThen(listen());
    }

    @Override
    Single<Integer> price(String sku) {
      return Single.defer(() -> cache.containsKey(sku)
          ? Single.just(cache.get(sku))
          : fetch(sku).doOnSuccess(price -> cache.put(sku, price)));
    }
    // end sample
  }

  private static class Migrated extends Prices {
    // sample: vertx-body
    @Override
    public Completable rxStart() {
      return completable(() -> {
        await(price("kettle"));
        await(listen());
      });
    }

    @Override
    Single<Integer> price(String sku) {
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

  @Test
  void aPeriodicTimerSubscribesToABody() {
    CompletableFuture<Integer> refreshed = new CompletableFuture<>();
    vertx.eventBus().<String>consumer("supplier", asked -> asked.reply(6));
    Prices verticle = new Migrated() {
      @Override
      @SuppressWarnings("CheckReturnValue") // Nothing disposes of a refresh.
      public Completable rxStart() {
        long period = 1;
        Consumer<Throwable> onFailure = refreshed::completeExceptionally;
        // sample: vertx-timer
        vertx.setPeriodic(
            period, id -> completable(() -> refresh()).subscribe(() -> {}, onFailure));
        // end sample
        return Completable.complete();
      }

      private void refresh() throws Exception {
        refreshed.complete(await(fetch("kettle")));
      }
    };

    vertx.rxDeployVerticle(verticle).ignoreElement().blockingAwait();

    assertEquals(6, refreshed.join());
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
