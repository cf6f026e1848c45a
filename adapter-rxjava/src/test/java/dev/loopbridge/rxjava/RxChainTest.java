package dev.loopbridge.rxjava;

import static dev.loopbridge.Async.run;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.awaitFirst;
import static dev.loopbridge.rxjava.RxBridge.awaitLast;
import static dev.loopbridge.rxjava.RxBridge.awaitList;
import static dev.loopbridge.rxjava.RxBridge.completable;
import static dev.loopbridge.rxjava.RxBridge.flowable;
import static dev.loopbridge.rxjava.RxBridge.forEach;
import static dev.loopbridge.rxjava.RxBridge.iterate;
import static dev.loopbridge.rxjava.RxBridge.single;
import static dev.loopbridge.rxjava.RxBridge.toFuture;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Async;
import dev.loopbridge.AsyncConsumer;
import dev.loopbridge.Coroutine;
import dev.loopbridge.Future;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.contract.OnEach;
import dev.loopbridge.contract.Steps;
import io.micrometer.context.ContextRegistry;
import io.reactivex.rxjava3.core.BackpressureStrategy;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.exceptions.CompositeException;
import io.reactivex.rxjava3.observers.TestObserver;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import io.reactivex.rxjava3.processors.PublishProcessor;
import io.reactivex.rxjava3.schedulers.Schedulers;
import io.reactivex.rxjava3.schedulers.TestScheduler;
import io.reactivex.rxjava3.subjects.SingleSubject;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Cases in which a body must give what a chain of RxJava's operators gave. */
class RxChainTest extends BridgeFixture {
  private static final Flowable<Integer> SIX = Flowable.range(0, 6);
  private static final List<List<Integer>> WINDOWS = List.of(List.of(0, 1, 2), List.of(3, 4, 5));
  private static final Set<List<Integer>> GROUPS = Set.of(List.of(0, 2, 4), List.of(1, 3, 5));

  RxChainTest() {
    super(new RxForms());
  }

  @Test
  void usingReleasesWhatABuilderBehindAnOperatorReturnsAfterItsCancel() {
    Single<Integer> acquire = single(() -> Async.uncancellable(() -> {
          Async.sleep(Duration.ofSeconds(2));
          return RESULT;
        }))
        .hide();
    Coroutine<Integer> use = () -> RxBridge.using(
        acquire, item -> item, item -> Completable.fromAction(() -> trace.add("released " + item)));

    inSubscription(() ->
        assertThrows(TimeoutException.class, () -> Async.withTimeout(Duration.ofSeconds(1), use)));

    assertFinalTrace("released 42");
  }

  @Test
  void usingCancelsABuilderAtOnce() {
    Single<Integer> acquire = single(() -> {
      try {
        Async.sleep(Duration.ofSeconds(2));
        return RESULT;
      } finally {
        trace.add("acquire ended");
      }
    });
    Coroutine<Integer> use = () -> RxBridge.using(
        acquire, item -> item, item -> Completable.fromAction(() -> trace.add("released")));

    inSubscription(() -> {
      assertThrows(TimeoutException.class, () -> Async.withTimeout(Duration.ofSeconds(1), use));
      trace.add("went on");
    });

    assertFinalTrace("acquire ended", "went on");
  }

  @Test
  void aTestObserverHasTheResultAsSoonAsItHasSubscribed() {
    for (int i = 0; i < 100; i++) {
      single(() -> await(Single.just(1)) + 1).test().assertResult(2);
    }
  }

  @Test
  void aBodyKeepsUpWithAnInjectedTestScheduler() {
    for (int i = 0; i < 50; i++) {
      TestScheduler injected = new TestScheduler();
      Single<Long> second = Single.timer(1, TimeUnit.SECONDS, injected);
      TestObserver<Long> observer = single(() -> await(second) + await(second)).test();

      injected.advanceTimeBy(1_999, TimeUnit.MILLISECONDS);
      observer.assertEmpty();
      injected.advanceTimeBy(1, TimeUnit.MILLISECONDS);
      observer.assertResult(0L);
    }
  }

  @Test
  void aSignalThatComesBeforeTheTaskHasSuspendedWaitsToo() {
    SingleSubject<Integer> source = SingleSubject.create();
    Thread signaller = new Thread(() -> {
      source.onSuccess(1);
      trace.add("signal returned");
    });

    launch(() -> {
      Future<Integer> value = toFuture(source);
      signaller.start();
      while (signaller.isAlive() && signaller.getState() != Thread.State.WAITING) {
        Thread.onSpinWait();
      }
      trace.add("body got " + Async.await(value));
    });

    assertFinalTrace("body got 1", "signal returned");
  }

  @Test
  void runIsAllowedOnAComputationThreadUnlessRxJavaIsToldToFail() {
    Single<Integer> blocking = Single.fromCallable(() -> run(() -> RESULT));

    assertEquals(RESULT, blocking.subscribeOn(Schedulers.computation()).blockingGet());
  }

  @Test
  void runIsAllowedOnAnIoThreadThoughRxJavaIsToldToFail() {
    RxJavaPlugins.setFailOnNonBlockingScheduler(true);
    afterTest(() -> RxJavaPlugins.setFailOnNonBlockingScheduler(false));
    Single<Integer> blocking = Single.fromCallable(() -> run(() -> RESULT));

    assertEquals(RESULT, blocking.subscribeOn(Schedulers.io()).blockingGet());
  }

  @Test
  void aBodyForEachWindowOrGroupGetsEveryItem() {
    Flowable<Integer> elsewhere = SIX.subscribeOn(Schedulers.computation());
    for (Flowable<Integer> source : List.of(SIX, elsewhere)) {
      assertEquals(Set.copyOf(WINDOWS), listEach(source.window(3)));
      assertEquals(GROUPS, listEach(source.groupBy(i -> i % 2)));
    }
  }

  @Test
  void aBodyThatComesTooLateForItsWindowOrGroupFailsRatherThanGetPartOfIt() {
    Observable<Integer> six = SIX.toObservable();

    assertTooLate(SIX.window(3), window -> awaitList(window));
    assertTooLate(SIX.groupBy(i -> i % 2), group -> awaitLast(group));
    assertTooLate(
        six.window(3).toFlowable(BackpressureStrategy.BUFFER),
        window -> forEach(window, ledger::deliver));
    assertTooLate(
        six.groupBy(i -> i % 2).toFlowable(BackpressureStrategy.BUFFER), group -> awaitList(group));
  }

  private static <T> void assertTooLate(Flowable<T> parts, AsyncConsumer<T> reader) {
    Gate emitted = new Gate();
    TestObserver<Void> observer = parts
        .take(1)
        .flatMapCompletable(each -> completable(() -> {
          emitted.suspend();
          reader.accept(each);
        }))
        .test();

    emitted.open();

    observer
        .awaitDone(Steps.PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .assertError(error -> error.getMessage().startsWith("RxJava has cut this window"));
  }

  private static Set<List<Integer>> listEach(Flowable<? extends Flowable<Integer>> parts) {
    return Set.copyOf(
        parts.flatMapSingle(each -> single(() -> awaitList(each))).toList().blockingGet());
  }

  @Test
  void awaitingWindowsOrGroupsFailsAtOnceAndCancelsTheSource() throws Exception {
    PublishProcessor<Integer> hot = PublishProcessor.create();
    Flowable<Integer> items = hot.startWithItem(1);
    Observable<Integer> observable = items.toObservable();
    List<Coroutine.OfVoid> readers = List.of(
        () -> iterate(items.window(3)).next(),
        () -> iterate(items.window(1, TimeUnit.HOURS)).next(),
        () -> forEach(items.groupBy(i -> i), group -> trace.add("group")),
        () -> forEach(observable.window(3), window -> trace.add("window")),
        () -> awaitList(observable.groupBy(i -> i)),
        () -> awaitFirst(items.window(3)));

    for (Coroutine.OfVoid reader : readers) {
      String message =
          assertThrows(IllegalArgumentException.class, () -> run(reader)).getMessage();
      assertTrue(message.contains("source.flatMapSingle(each -> each.toList())"), message);
      assertFalse(hot.hasSubscribers());
    }
    trace.assertIs();
  }

  @Test
  void whatTheErrorAboutWindowsSaysToWriteGivesEveryItem() throws Exception {
    assertEquals(WINDOWS, run(() -> awaitList(SIX.window(3).flatMapSingle(each -> each.toList()))));
    assertEquals(
        GROUPS,
        Set.copyOf(run(() -> awaitList(
            SIX.groupBy(i -> i % 2).flatMapSingle(each -> single(() -> awaitList(each)))))));
  }

  @Test
  void aStreamOfOrdinaryStreamsCanBeIterated() throws Exception {
    Journal<List<Integer>> parts = new Journal<>();

    run(() -> forEach(SIX.buffer(3).map(Flowable::fromIterable), p -> parts.add(awaitList(p))));

    assertEquals(WINDOWS, parts.entries());
  }

  @Test
  void awaitListAndAwaitLastGetAllOfASourceThatCannotBeSlowed() {
    PublishProcessor<Integer> hot = PublishProcessor.create();
    TestObserver<List<Integer>> list = single(() -> awaitList(hot)).test();
    TestObserver<Integer> last = single(() -> awaitLast(hot)).test();

    IntStream.range(0, 1_000).forEach(hot::onNext);
    hot.onComplete();

    list.assertResult(IntStream.range(0, 1_000).boxed().toList());
    last.assertResult(999);
  }

  @OnEach
  void aCompositeErrorKeepsItsMembersThroughAnAwait(AwaitForm form) {
    Flowable<Integer> failing = Flowable.error(new CompositeException(failure, otherFailure));

    Throwable error = launch(() -> form.await(failing)).failure();

    assertEquals(
        List.of(failure, otherFailure),
        assertInstanceOf(CompositeException.class, error).getExceptions());
  }

  @Test
  void aValueThatTheBodyClearsStaysClearedAndNoSignalCarriesOne() {
    ThreadLocal<String> user = new ThreadLocal<>();
    ContextRegistry.getInstance().registerThreadLocalAccessor("user", user);
    afterTest(() -> ContextRegistry.getInstance().removeThreadLocalAccessor("user"));
    Single<String> read = single(() -> "user: " + user.get());
    Flowable<String> seen = flowable(out -> {
      out.emit(await(read));
      user.remove();
      out.emit(await(read));
      out.emit(await(read.hide()));
      user.set("bob");
    });

    user.set("ada");
    seen.doOnEach(signal -> trace.add(signal.getValue() + ", signalled as " + user.get()))
        .blockingSubscribe();
    user.remove();

    assertFinalTrace(
        "user: ada, signalled as null",
        "user: null, signalled as null",
        "user: null, signalled as null",
        "null, signalled as null");
  }
}
