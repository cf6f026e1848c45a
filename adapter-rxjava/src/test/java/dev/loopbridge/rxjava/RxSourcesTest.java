package dev.loopbridge.rxjava;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.startThread;
import static dev.loopbridge.contract.Steps.turns;
import static dev.loopbridge.contract.Trait.EACH;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.awaitLast;
import static dev.loopbridge.rxjava.RxBridge.awaitList;
import static dev.loopbridge.rxjava.RxBridge.awaitSingle;
import static dev.loopbridge.rxjava.RxBridge.completable;
import static dev.loopbridge.rxjava.RxBridge.forEach;
import static dev.loopbridge.rxjava.RxBridge.iterate;
import static dev.loopbridge.rxjava.RxBridge.maybe;
import static dev.loopbridge.rxjava.RxBridge.observable;
import static dev.loopbridge.rxjava.RxBridge.single;
import static java.time.Duration.ofHours;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.contract.Bridge.VirtualClock;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.OnEach;
import dev.loopbridge.contract.Probe;
import io.reactivex.rxjava3.core.BackpressureStrategy;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.exceptions.MissingBackpressureException;
import io.reactivex.rxjava3.observers.TestObserver;
import io.reactivex.rxjava3.schedulers.Schedulers;
import io.reactivex.rxjava3.subjects.PublishSubject;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The bridge beside RxJava's own sources, schedulers and test tools. */
class RxSourcesTest extends BridgeFixture {
  private static final int BUFFER_LIMIT = 1 << 20;

  RxSourcesTest() {
    super(new RxForms());
  }

  @Test
  void scalarSourcesOfEachTypeDoNotSuspend() {
    inSubscription(() -> {
      traceOnceSuspended("suspended");
      assertEquals(1, await(Single.just(1)));
      assertEquals(1, await(Maybe.just(1)));
      assertNull(await(Maybe.empty()));
      await(Completable.complete());
      assertEquals(1, awaitSingle(Observable.just(1)));
      assertEquals(List.of(), awaitList(Observable.empty()));
      assertThrowsSame(failure, () -> await(Single.error(failure)));
      assertThrowsSame(failure, () -> await(Maybe.error(failure)));
      assertThrowsSame(failure, () -> await(Completable.error(failure)));
      assertThrowsSame(failure, () -> awaitLast(Observable.error(failure)));
      trace.assertIs();
      turns();
    });
  }

  @Test
  void aSynchronousObservableLongerThanAnyPrefetchDoesNotDeadlock() {
    inSubscription(() -> iterate(Observable.range(0, 1000)).forEachRemaining(ledger::deliver));

    assertEquals(IntStream.range(0, 1000).boxed().toList(), ledger.delivered.entries());
  }

  @Test
  void anObservableMayFillTheBufferToItsLimit() {
    inSubscription(
        () -> assertEquals(BUFFER_LIMIT, readInOrder(iterate(Observable.range(1, BUFFER_LIMIT)))));
  }

  @Test
  void oneItemMoreFailsAfterTheBufferedItemsAndDisposesTheSource() {
    Observable<Integer> flood =
        Observable.range(1, Integer.MAX_VALUE - 1).doOnDispose(() -> trace.add("disposed"));
    inSubscription(() -> {
      AsyncIterator<Integer> items = iterate(flood);
      trace.assertIs("disposed");
      for (int expected = 1; expected <= BUFFER_LIMIT; expected++) {
        assertEquals(expected, items.next());
      }
      assertThrows(MissingBackpressureException.class, items::hasNext);
    });
  }

  @Test
  void theLimitIsOnWhatIsBufferedNotOnWhatPassesThrough() {
    PublishSubject<Integer> subject = PublishSubject.create();
    inSubscription(() -> {
      AsyncIterator<Integer> items = iterate(subject);
      for (int item = 0; item <= BUFFER_LIMIT; item++) {
        subject.onNext(item);
        assertEquals(item, items.next());
      }
    });
  }

  private static int readInOrder(AsyncIterator<Integer> items) {
    int count = 0;
    for (int item : items) {
      assertEquals(++count, item);
    }
    return count;
  }

  @Test
  void aStrategyDecidesWhatHappensToItemsBeyondThePrefetch() {
    Observable<Integer> burst = Observable.range(1, 1000);
    inSubscription(() -> {
      assertEquals(1000, readInOrder(iterate(burst, BackpressureStrategy.BUFFER)));
      assertEquals(Flowable.bufferSize(), readInOrder(iterate(burst, BackpressureStrategy.DROP)));
      assertThrows(
          MissingBackpressureException.class,
          () -> readInOrder(iterate(burst, BackpressureStrategy.ERROR)));
      iterate(burst, BackpressureStrategy.LATEST).forEachRemaining(ledger::deliver);
    });

    assertEquals(
        List.of(1000),
        ledger.delivered.entries().stream().skip(Flowable.bufferSize()).toList());
  }

  @OnEach(with = EACH)
  void aSlowBlockingEmitterOnIoDeliversEachItemAsItComes(AwaitForm form) {
    Flowable<Integer> slow = Flowable.<Integer>create(
            emitter -> {
              for (int item = 1; item <= 3; item++) {
                eventually(() -> emitter.requested() > 0, () -> "No demand arrived");
                emitter.onNext(item);
                ledger.delivered.blockUntil(item);
              }
              emitter.onComplete();
            },
            BackpressureStrategy.BUFFER)
        .subscribeOn(Schedulers.io());

    inSubscription(() -> form.await(slow, ledger));

    ledger.delivered.assertIs(1, 2, 3);
  }

  @Test
  void aSubjectKeepsEmittingWhileItsConsumerIsCancelled() {
    keepEmittingDuring((loop, probe) -> probe.cancel());
  }

  @Test
  void aSubjectKeepsEmittingWhileItsConsumersLoopCloses() {
    keepEmittingDuring((loop, probe) -> loop.close());
  }

  private void keepEmittingDuring(BiConsumer<EventLoop, Probe> ending) {
    PublishSubject<Integer> subject = PublishSubject.create();
    EventLoop loop = EventLoop.create();
    Probe probe = launch(loop, () -> forEach(subject, ledger::deliver));
    eventually(subject::hasObservers, () -> "Nothing subscribed");
    subject.onNext(0);
    ledger.delivered.blockUntil(0);

    startThread(() -> ending.accept(loop, probe));
    eventually(
        () -> {
          IntStream.range(0, 100).forEach(subject::onNext);
          return !subject.hasObservers();
        },
        () -> "The subject was never disposed");
  }

  @Test
  void aTestObserverSeesEachBuildersSignalsAtTheirVirtualTime() {
    VirtualClock clock = closeAfterTest(bridge.virtualClock());
    TestObserver<Integer> single = single(RxSourcesTest::sleepTwoHours).test();
    TestObserver<Integer> maybe = maybe(RxSourcesTest::sleepTwoHours).test();
    TestObserver<Void> completable = completable(RxSourcesTest::sleepTwoHours).test();
    TestObserver<Integer> observable =
        RxBridge.<Integer>observable(out -> out.emit(sleepTwoHours())).test();

    clock.advance(ofHours(1));
    List.of(single, maybe, completable, observable).forEach(TestObserver::assertEmpty);
    clock.advance(ofHours(1));

    List.of(single, maybe, observable).forEach(observer -> observer.assertResult(RESULT));
    completable.assertResult();
  }

  @Test
  void twoSleepsOfAnHourPassOnATestSchedulerAThousandTimes() {
    VirtualClock clock = closeAfterTest(bridge.virtualClock());
    for (int round = 0; round < 1_000; round++) {
      TestObserver<Integer> observer = single(RxSourcesTest::sleepTwoHours).test();
      clock.advance(ofHours(2));
      observer.assertResult(RESULT);
    }
  }

  @Test
  void toFlowableTakesWorkOfASubtype() {
    List<Coroutine<Integer>> work = List.of(() -> 1);
    Flowable<Number> asTheyCome = RxBridge.toFlowable(work);
    Flowable<Number> inOrder = RxBridge.toFlowableInOrder(work);

    assertEquals(List.of(1, 1), asTheyCome.concatWith(inOrder).toList().blockingGet());
  }

  private static Integer sleepTwoHours() {
    sleep(ofHours(1));
    sleep(ofHours(1));
    return RESULT;
  }
}
