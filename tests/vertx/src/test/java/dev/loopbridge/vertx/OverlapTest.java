package dev.loopbridge.vertx;

import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.awaitFirst;
import static dev.loopbridge.rxjava.RxBridge.completable;
import static dev.loopbridge.rxjava.RxBridge.flowable;
import static dev.loopbridge.rxjava.RxBridge.forEach;
import static dev.loopbridge.rxjava.RxBridge.single;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.loopbridge.Async;
import dev.loopbridge.contract.DeepStack;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.reactor.ReactorBridge;
import dev.loopbridge.sync.AsyncLock;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.subjects.PublishSubject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Mono;

/** One context, one thing at a time: a body never overlaps the handlers of its context. */
class OverlapTest extends VertxFixture {
  private static final int BODIES = 20;
  private static final int UPDATES = 10;

  /** What a body waits for before each of its updates. */
  enum Wait {
    SLEEP,
    YIELD,
    VERTX_TIMER,
    RX_TIMER,
    REACTOR_TIMER,
    STAGE,
    TO_THREAD,
    CHILD_TASK,
    NESTED_BUILDER,
    STREAM
  }

  @ParameterizedTest
  @EnumSource
  void noUpdateIsLostBetweenRxBodiesAndAHandler(Wait wait) {
    assertNoUpdateIsLost(() -> single(() -> updateAfterEach(wait)));
  }

  @ParameterizedTest
  @EnumSource
  void noUpdateIsLostBetweenReactorBodiesAndAHandler(Wait wait) {
    assertNoUpdateIsLost(() -> Single.fromPublisher(mono(() -> updateAfterEach(wait))));
  }

  @Test
  void noUpdateIsLostBetweenChainsAndAHandler() {
    assertNoUpdateIsLost(
        () -> vertxTimer().doOnSuccess(any -> update()).repeat(UPDATES).count());
  }

  @Test
  void noUpdateIsLostBetweenTheSubscriberOfAStreamAndAHandler() {
    Flowable<Integer> items = flowable(out -> {
      for (int i = 0; i < UPDATES; i++) {
        sleep(ofMillis(1));
        out.emit(i);
      }
    });

    assertNoUpdateIsLost(() -> items.doOnNext(any -> update()).count());
  }

  @Test
  void aBodyThatIsTooDeepToUnmountWaitsForABodyThatItStarts() {
    Single<Integer> inner = single(() -> {
      compute(ofMillis(5)); // Longer than its subscriber spins.
      trace.add("inner");
      return RESULT;
    });

    onContext(() -> single(() -> DeepStack.call(() -> {
      inner.doOnError(reported::add).subscribe();
      trace.add("outer");
      return RESULT;
    })));

    assertFinalTrace("inner", "outer");
  }

  @Test
  void theContextWaitsForABodyThatBlocks() {
    List<String> seen = onContext(() -> {
      single(() -> {
            // Several times as long as subscribe waits for a blocked body elsewhere.
            assertFalse(new CountDownLatch(1).await(50, TimeUnit.MILLISECONDS));
            trace.add("body");
            return RESULT;
          })
          .subscribe();
      return Single.just(trace.entries());
    });

    assertEquals(List.of("body"), seen);
  }

  @Test
  void afterASecondTheContextGoesOnAndTheBodyIsBackInLineAtItsNextTurn() {
    Gate database = new Gate();
    Gate handler = new Gate();
    CompletableFuture<Integer> body = startOnContext(() -> single(() -> {
      queryTheDatabase(database);
      trace.add("query ended");
      sleep(Duration.ZERO);
      trace.add("next turn");
      return RESULT;
    }));
    context.runOnContext(any -> {
      handler.block();
      trace.add("handler ended");
    });

    handler.blockUntilReached();
    database.open();
    trace.blockUntil("query ended");
    handler.open();

    assertEquals(RESULT, body.join());
    trace.assertIs("query ended", "handler ended", "next turn");
    assertThat(warnings.blockUntilMessageWith("Vert.x context"))
        .contains("may overlap", "OverlapTest.queryTheDatabase(");
  }

  @Test
  void theContextWaitsForAnyNumberOfBodiesThatPassALockOn() {
    AsyncLock lock = new AsyncLock();

    // The others queue behind the first, and together take more than a second.
    onContext(() -> Flowable.range(0, 14)
        .flatMapSingle(i -> single(() -> {
          try (var held = lock.acquire()) {
            if (i == 0) {
              await(vertxTimer());
            } else {
              compute(ofMillis(100));
            }
            return i;
          }
        }))
        .count());

    assertEquals(List.of(), warnings.messagesWith(""));
  }

  @Test
  void aBusyBodyLetsTimersAndRequestsIn() throws Exception {
    AtomicBoolean served = new AtomicBoolean();
    int port = serve(request -> vertxTimer()
        .doOnSuccess(any -> served.set(true))
        .flatMapCompletable(any -> request.response().rxEnd("served")));
    CompletableFuture<Integer> busy = startOnContext(() -> single(() -> {
      trace.add("busy");
      while (!served.get()) {
        sleep(Duration.ZERO);
      }
      return RESULT;
    }));
    trace.blockUntil("busy");

    assertEquals("served", get(port, "/"));
    assertEquals(RESULT, busy.join());
    assertEquals(List.of(), warnings.messagesWith(""));
  }

  @Test
  void signalsToABusyBodyEarnItNoLargerShareOfTheContext() {
    AtomicInteger slices = new AtomicInteger();
    Single<Integer> slicesAheadOfAHandler = Single.create(emitter -> context.runOnContext(any -> {
      int before = slices.get();
      context.runOnContext(next -> emitter.onSuccess(slices.get() - before));
    }));

    int ahead = onContext(() -> single(() -> {
      createDaemonTask(() -> {
        while (true) {
          compute(ofMillis(3)); // Long enough for the context to want its turn.
          slices.incrementAndGet();
          sleep(Duration.ZERO);
        }
      });
      for (int i = 0; i < 8; i++) {
        await(vertxTimer());
      }
      return await(slicesAheadOfAHandler);
    }));

    assertThat(ahead).isLessThanOrEqualTo(1);
  }

  @Test
  void anEndlessStreamLetsItsContextCancelIt() {
    Flowable<Integer> endless = flowable(out -> {
      while (true) {
        out.emit(1);
      }
    });

    assertThat(onContext(() -> endless.takeUntil(vertxTimer().toFlowable()).count()))
        .isPositive();
  }

  @Test
  void aBodyMissesNoHotItemOfAHandlerOrOfAnotherBody() {
    PublishSubject<Integer> hot = PublishSubject.create();
    Single<List<Integer>> reader = single(() -> {
      List<Integer> read = new ArrayList<>();
      while (read.size() < 6) {
        read.add(awaitFirst(hot));
      }
      return read;
    });

    List<Integer> read = onContext(() -> Single.merge(
            reader,
            Single.fromCallable(() -> {
                  List.of(1, 2, 3).forEach(hot::onNext);
                  return List.of(4, 5, 6);
                })
                .flatMap(rest -> single(() -> {
                  sleep(ofMillis(1));
                  rest.forEach(hot::onNext);
                  return List.<Integer>of();
                })))
        .firstOrError());

    assertEquals(List.of(1, 2, 3, 4, 5, 6), read);
  }

  @Test
  void aThreadWithNoContextStaysInStepWithABodyThatHasOne() {
    PublishSubject<Integer> hot = PublishSubject.create();
    CompletableFuture<List<Integer>> reader = startOnContext(
        () -> single(() -> List.of(awaitFirst(hot), awaitFirst(hot), awaitFirst(hot))));
    onContext(() -> Single.just("subscribed"));

    List.of(1, 2, 3).forEach(hot::onNext);

    assertEquals(List.of(1, 2, 3), reader.join());
  }

  @Test
  void aDisposeDoesNotWaitForTheCleanUp() {
    onContext(() -> {
      single(() -> hangThenTrace("cleaned up"))
          .subscribe(value -> {}, reported::add)
          .dispose();
      trace.add("disposed");
      return Single.just(RESULT);
    });

    assertFinalTrace("disposed", "cleaned up");
  }

  @Test
  void aCleanUpFinishesAfterVertxHasClosed() {
    Disposable subscription = onContext(() -> Single.just(single(() -> {
          try {
            return hang();
          } finally {
            sleep(ofMillis(1));
            traceLater("cleaned up");
          }
        })
        .subscribe()));
    vertx.rxClose().blockingAwait();

    subscription.dispose();

    assertFinalTrace("cleaned up");
  }

  private void assertNoUpdateIsLost(Supplier<Single<?>> migrated) {
    int total =
        updatesKeptBesideAHandler(Flowable.range(0, BODIES).flatMapSingle(any -> migrated.get()));

    assertEquals(BODIES * UPDATES, total);
  }

  private Integer updateAfterEach(Wait wait) throws Exception {
    if (wait == Wait.STREAM) {
      forEach(Observable.interval(1, TimeUnit.MILLISECONDS).take(UPDATES), any -> update());
      return RESULT;
    }
    for (int i = 0; i < UPDATES; i++) {
      switch (wait) {
        case SLEEP -> sleep(ofMillis(1));
        case YIELD -> sleep(Duration.ZERO);
        case VERTX_TIMER -> await(vertxTimer());
        case RX_TIMER -> await(Single.timer(1, TimeUnit.MILLISECONDS));
        case REACTOR_TIMER -> ReactorBridge.await(Mono.delay(ofMillis(1)));
        case STAGE -> Async.await(CompletableFuture.supplyAsync(() -> 1));
        case TO_THREAD -> toThread(() -> 1);
        case CHILD_TASK -> createTask(() -> sleep(ofMillis(1))).await();
        default -> await(completable(() -> sleep(ofMillis(1))).hide());
      }
      update();
    }
    return RESULT;
  }

  private static void queryTheDatabase(Gate database) {
    database.block();
  }
}
