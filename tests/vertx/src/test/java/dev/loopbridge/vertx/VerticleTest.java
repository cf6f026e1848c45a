package dev.loopbridge.vertx;

import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.completable;
import static dev.loopbridge.rxjava.RxBridge.single;
import static dev.loopbridge.rxjava.RxBridge.using;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.rxjava3.core.AbstractVerticle;
import io.vertx.rxjava3.core.http.HttpServer;
import io.vertx.rxjava3.core.shareddata.Lock;
import io.vertx.rxjava3.core.shareddata.SharedData;
import java.net.ConnectException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a migrated verticle sets up belongs to that verticle, as it does in a chain. */
class VerticleTest extends VertxFixture {
  @ParameterizedTest(name = "migrated: {0}")
  @ValueSource(booleans = {false, true})
  void whatRxStartSetsUpRunsOnItsEventLoopAndEndsWithUndeploy(boolean migrated) throws Exception {
    Shop shop = new Shop(migrated);
    String id = vertx.rxDeployVerticle(shop).blockingGet();

    assertEquals("open", get(shop.port, "/"));
    assertEquals(
        "in stock", vertx.eventBus().rxRequest("stock", "kettle").blockingGet().body());
    trace.blockUntil("timer");
    assertThat(shop.threads).hasSize(1);

    vertx.rxUndeploy(id).blockingAwait();

    assertThrows(ConnectException.class, () -> get(shop.port, "/"));
    assertThrows(ReplyException.class, vertx.eventBus().rxRequest("stock", "kettle")::blockingGet);
    assertFalse(vertx.cancelTimer(shop.timer));
  }

  @Test
  void usingReleasesALockThatVertxGrantsAfterTheTimeout() {
    SharedData shared = vertx.sharedData();
    Lock held = shared.rxGetLocalLock("stock").blockingGet();

    onContext(() -> single(() -> assertThrows(
        TimeoutException.class,
        () -> withTimeout(
            ofMillis(1),
            () -> using(
                shared.rxGetLocalLock("stock"),
                lock -> "used",
                lock -> Completable.fromAction(lock::release))))));
    held.release();

    assertNotNull(shared.rxGetLocalLock("stock").blockingGet());
  }

  private final class Shop extends AbstractVerticle {
    private final boolean migrated;
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private volatile int port;
    private volatile long timer;

    Shop(boolean migrated) {
      this.migrated = migrated;
    }

    @Override
    public Completable rxStart() {
      threads.add(Thread.currentThread());
      if (!migrated) {
        return vertxTimer()
            .flatMap(any -> listen())
            .flatMapCompletable(server -> Completable.fromAction(() -> setUpTheRest(server)));
      }
      return completable(() -> {
        sleep(ofMillis(1));
        setUpTheRest(await(listen()));
      });
    }

    private Single<HttpServer> listen() {
      return vertx
          .createHttpServer()
          .requestHandler(request -> {
            threads.add(Thread.currentThread());
            request.response().rxEnd("open").subscribe();
          })
          .rxListen(0, LOOPBACK);
    }

    private void setUpTheRest(HttpServer server) {
      port = server.actualPort();
      timer = vertx.setPeriodic(1, any -> {
        threads.add(Thread.currentThread());
        trace.add("timer");
      });
      vertx.eventBus().consumer("stock", message -> {
        threads.add(Thread.currentThread());
        message.reply("in stock");
      });
    }
  }
}
