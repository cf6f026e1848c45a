package dev.loopbridge.vertx;

import static dev.loopbridge.contract.Steps.PATIENCE;

import dev.loopbridge.behaviour.LeakDetector;
import dev.loopbridge.behaviour.LibraryLog;
import dev.loopbridge.contract.Fixture;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.Context;
import io.vertx.core.VertxOptions;
import io.vertx.core.spi.context.storage.ContextLocal;
import io.vertx.rxjava3.core.Vertx;
import io.vertx.rxjava3.core.http.HttpServerRequest;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.logging.Level;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** A Vert.x with two event loops, and one context on which the test's handlers run. */
@ExtendWith(LeakDetector.class)
abstract class VertxFixture extends Fixture {
  static final String LOOPBACK = "127.0.0.1";
  /** So many that a stall of a second in each would outlast the test's patience. */
  static final long ROUNDS = PATIENCE.toSeconds() * 2;

  /** A local has to be registered before any Vert.x is created. */
  static final ContextLocal<String> USER = ContextLocal.registerLocal(String.class);

  // All of these are new for each test.
  Vertx vertx;
  Context context;
  LibraryLog warnings;
  /** Stands for a verticle's field: only the context may touch it. */
  int updates;

  @BeforeEach
  final void startVertx() {
    vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(2));
    vertx.exceptionHandler(reported::add);
    context = vertx.getDelegate().getOrCreateContext();
    updates = 0;
    warnings = closeAfterTest(LibraryLog.at(Level.WARNING));
    afterTest(() -> vertx.rxClose().blockingAwait());
  }

  /** Subscribes in a handler of the context. */
  final <T> CompletableFuture<T> startOnContext(Supplier<Single<T>> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    context.runOnContext(any -> Single.defer(work::get)
        .doOnSuccess(result::complete)
        .doOnError(result::completeExceptionally)
        .onErrorComplete()
        .subscribe());
    return result;
  }

  final <T> T onContext(Supplier<Single<T>> work) {
    return startOnContext(work).join();
  }

  /** Answers from a timer of Vert.x's own. */
  final Single<Long> vertxTimer() {
    return Single.create(emitter -> vertx.setTimer(1, emitter::onSuccess));
  }

  /** Starts a server on the context, and returns its port. */
  final int serve(Function<HttpServerRequest, Completable> handler) {
    return onContext(() -> vertx
            .createHttpServer()
            .requestHandler(request -> handler.apply(request).subscribe())
            .rxListen(0, LOOPBACK))
        .actualPort();
  }

  final String get(int port, String path) throws Exception {
    var request = HttpRequest.newBuilder(URI.create("http://" + LOOPBACK + ":" + port + path))
        .version(HttpClient.Version.HTTP_1_1)
        .build();
    return HttpClient.newHttpClient()
        .send(request, HttpResponse.BodyHandlers.ofString())
        .body();
  }

  /** Slow between its read and its write, so that any overlap loses an update. */
  final void update() {
    int before = updates;
    compute(Duration.ofNanos(50_000));
    updates = before + 1;
  }

  /** Runs {@code work} while a periodic handler also updates. Returns the updates less the handler's. */
  final int updatesKeptBesideAHandler(Flowable<?> work) {
    AtomicInteger byHandler = new AtomicInteger();
    return onContext(() -> {
      long handler = vertx.setPeriodic(1, any -> {
        update();
        byHandler.incrementAndGet();
      });
      return work.count().map(ended -> vertx.cancelTimer(handler) ? updates - byHandler.get() : -1);
    });
  }

  static void compute(Duration length) {
    for (long start = System.nanoTime(); System.nanoTime() - start < length.toNanos(); ) {
      Thread.onSpinWait();
    }
  }
}
