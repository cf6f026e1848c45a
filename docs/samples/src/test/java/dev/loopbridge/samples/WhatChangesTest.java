package dev.loopbridge.samples;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.awaitList;
import static dev.loopbridge.rxjava.RxBridge.completable;
import static dev.loopbridge.rxjava.RxBridge.single;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockStatic;
import static org.mockito.Mockito.verify;

import dev.loopbridge.Coroutine;
import dev.loopbridge.Future;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.mockito.MockedStatic;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

/** What the manual says about how a body differs from its chain. */
class WhatChangesTest {
  /** Has a static method for Mockito to replace. */
  static final class Ids {
    private Ids() {}

    static String next() {
      return "real";
    }
  }

  interface Audit {
    void record(String id);
  }

  private final List<String> calls = Collections.synchronizedList(new ArrayList<>());

  // sample: changes-eager
  Mono<String> find(String id) {
    requireNonNull(id, "id"); // Thrown by the call, as before.
    return mono(() -> await(load(id))); // load is called once for each subscriber.
  }
  // end sample

  private Mono<String> load(String id) {
    calls.add(id);
    return id.isEmpty() ? Mono.empty() : Mono.just(id);
  }

  @Test
  void codeInABodyRunsForEachSubscriberAndCodeBeforeItAtTheCall() {
    assertThrows(NullPointerException.class, () -> find(null));
    Mono<String> found = find("a");
    assertEquals(List.of(), calls);

    assertEquals(List.of("a", "a"), found.repeat(1).collectList().block());
    assertEquals(List.of("a", "a"), calls);
  }

  @Test
  void aBodyGoesOnAfterAnEmptyMonoUnlessItReturns() {
    assertNull(loadTwice("").block());
    assertEquals("a!", loadTwice("a").block());
    assertEquals(List.of("", "a", "a!"), calls);
  }

  private Mono<String> loadTwice(String id) {
    return mono(() -> {
      String first = await(load(id));
      if (first == null) {
        return null; // Completes empty, as load(id).flatMap(...) did.
      }
      return await(load(first + "!"));
    });
  }

  @Test
  void catchTakesWhatTheCallThrowsWhereOnErrorResumeDidNot() {
    Supplier<Mono<String>> throwing = () -> {
      throw new IllegalStateException();
    };

    assertThrows(IllegalStateException.class, () -> throwing.get().onErrorReturn("fallback"));
    assertEquals("fallback", withFallback(throwing).block());
  }

  @Test
  void catchOfExceptionMissesAnErrorThatOnErrorResumeTook() {
    Mono<String> failing = Mono.error(new AssertionError());

    assertEquals("fallback", failing.onErrorReturn("fallback").block());
    StepVerifier.create(withFallback(() -> failing)).verifyError(AssertionError.class);
  }

  private static Mono<String> withFallback(Supplier<Mono<String>> call) {
    return mono(() -> {
      try {
        return await(call.get());
      } catch (Exception e) {
        return "fallback";
      }
    });
  }

  @Test
  void subscribeOnDoesNotMoveABodyButAnExecutorTakesItsBlockingCall() {
    ExecutorService jdbc = Executors.newFixedThreadPool(1, work -> new Thread(work, "jdbc"));
    Callable<String> query = () -> Thread.currentThread().getName();
    try {
      Mono<String> moved = mono(query::call).subscribeOn(Schedulers.fromExecutor(jdbc));
      Mono<String> row = mono(() -> toThread(jdbc, query));

      assertEquals("loopbridge", moved.block());
      assertEquals("jdbc", row.block());
    } finally {
      jdbc.shutdown();
    }
  }

  @Test
  void aBodyThatSubscribesBeforeItTriggersMissesNothingOnANonBlockingThread() {
    Sinks.Many<String> replies = Sinks.many().multicast().directBestEffort();
    Mono<Void> send = Mono.fromRunnable(() -> replies.tryEmitNext("pong"));
    // sample: changes-non-blocking
    Mono<String> ping = mono(() -> {
      Future<String> reply = toFuture(replies.asFlux().next()); // Listen first,
      await(send); // and then cause the item.
      return await(reply);
    });

    StepVerifier.create(ping.subscribeOn(Schedulers.parallel())) // Starts as it does under Netty.
        .expectNext("pong")
        .verifyComplete();
    // end sample
  }

  @Test
  @SuppressWarnings("DirectInvocationOnMock") // The body stands for the code under test.
  void aMockCanBeVerifiedStraightAfterSubscribe() {
    Audit audit = mock(Audit.class);
    Function<String, Coroutine.OfVoid> recording = id -> () -> audit.record(id);
    mono(recording.apply("warm-up")).block(); // The first call of a mock loads much of Mockito.

    for (int i = 0; i < 50; i++) {
      mono(recording.apply("Reactor " + i)).subscribe();
      verify(audit).record("Reactor " + i);
      completable(recording.apply("RxJava " + i)).subscribe();
      verify(audit).record("RxJava " + i);
    }
  }

  @Test
  void aStaticMockReachesABodyThatIsAwaitedUnderRun() throws Exception {
    Mono<String> newId = mono(() -> Ids.next());
    try (MockedStatic<Ids> ids = mockStatic(Ids.class)) {
      ids.when(Ids::next).thenReturn("mocked");

      assertEquals("real", newId.block());
      assertEquals("mocked", run(() -> await(newId)));
    }
  }

  @Test
  void aStaticMockReachesWithinButNoTask() throws Exception {
    try (MockedStatic<Ids> ids = mockStatic(Ids.class)) {
      ids.when(Ids::next).thenReturn("mocked");

      assertEquals("mocked", run(() -> within(Mono::hide, Ids::next)));
      assertEquals("real", run(() -> await(createTask(Ids::next))));
    }
  }

  @Test
  void aThreadBoundSourceIsSubscribedToOnItsOwnScheduler() {
    ExecutorService thread = Executors.newSingleThreadExecutor(work -> new Thread(work, "context"));
    Scheduler contextScheduler = io.reactivex.rxjava3.schedulers.Schedulers.from(thread);
    Supplier<Single<String>> session = () -> Single.just(Thread.currentThread().getName());
    try {
      Single<String> onItsThread = Single.defer(session::get).subscribeOn(contextScheduler);
      Single<String> result = single(() -> await(onItsThread));

      assertEquals("context", result.blockingGet());
      assertEquals(
          "loopbridge",
          single(() -> await(session.get())).subscribeOn(contextScheduler).blockingGet());
    } finally {
      thread.shutdown();
    }
  }

  @Test
  void eachWindowGetsABodyThatSubscribesToItFirst() {
    Flowable<Integer> readings = Flowable.range(1, 6);
    Flowable<List<Integer>> batches =
        readings.window(3).flatMapSingle(window -> single(() -> awaitList(window)));

    batches.test().assertResult(List.of(1, 2, 3), List.of(4, 5, 6));
  }
}
