package dev.loopbridge.contract;

import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.raiseLater;
import static dev.loopbridge.contract.Trait.BACKPRESSURE;
import static dev.loopbridge.contract.Trait.IN_ORDER;
import static dev.loopbridge.contract.Trait.NEEDS_ITEM;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Promise;
import dev.loopbridge.contract.Form.CollectionForm;
import dev.loopbridge.contract.Form.View;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.reactivestreams.Publisher;

/** Publishers of futures, which only watch, and of coroutines, which they start and own. */
abstract class ViewContract extends BridgeFixture {
  // New for each test. Closing it reports any failure that nobody retrieved.
  private EventLoop loop;
  private Promise<Integer> promise;

  ViewContract(Bridge bridge) {
    super(bridge);
  }

  @BeforeEach
  void createAPromise() {
    loop = EventLoop.create();
    promise = loop.createFuture();
  }

  @AfterEach
  void closeTheLoop() {
    loop.close();
  }

  @OnEach
  void subscribersBeforeAndAfterTheResultBothGetIt(View view) {
    Publisher<Integer> publisher = view.of(promise);
    Probe early = subscribe(publisher);
    assertFalse(early.hasEnded());

    promise.complete(RESULT);

    assertEquals(carried(view, RESULT), early.completion());
    assertEquals(carried(view, RESULT), subscribe(publisher).completion());
  }

  @OnEach(with = BACKPRESSURE)
  void theResultWaitsForDemand(View view) throws Exception {
    Probe probe = subscribe(view.of(promise), 0);
    promise.complete(RESULT);
    loop.runUntilComplete(() -> traceLater("settled"));
    probe.items.assertIs();

    probe.request(1);

    assertEquals(List.of(RESULT), probe.completion());
  }

  @OnEach
  void aNullResultCompletesEmptyOrFailsWhereAnItemIsNeeded(View view) {
    promise.complete(null);
    Probe probe = subscribe(view.of(promise));

    if (view.is(NEEDS_ITEM)) {
      assertInstanceOf(NullPointerException.class, probe.failure());
    } else {
      assertEquals(List.of(), probe.completion());
    }
  }

  @OnEach
  void aFailureIsSignalledAsItIsAndCountsAsRetrieved(View view) {
    Probe probe = subscribe(view.of(loop.createTask(() -> raiseLater(failure))));

    assertSame(failure, probe.failure());
  }

  @OnEach
  void aCancelledFutureSignalsACancellationException(View view) {
    Probe probe = subscribe(view.of(promise));

    promise.cancel();

    assertInstanceOf(CancellationException.class, probe.failure());
  }

  @OnEach
  void whenOneOfTwoSubscribersLeavesTheOtherGetsTheResult(View view) {
    Publisher<Integer> publisher = view.of(loop.createTask(promise::await));
    Probe leaving = subscribe(publisher);
    Probe staying = subscribe(publisher);

    leaving.cancel();
    promise.complete(RESULT);

    assertEquals(carried(view, RESULT), staying.completion());
    assertFinalTrace("onComplete");
    leaving.items.assertIs();
  }

  @OnEach
  void aFailureAfterTheOnlySubscriberLeftIsReportedOnce(View view) throws Exception {
    subscribe(view.of(loop.createTask(promise::await))).cancel();

    assertTrue(promise.fail(failure));
    loop.runUntilComplete(() -> traceLater("settled"));
    loop.close();

    assertReportedOnce(failure);
  }

  @OnEach
  void aSubscriberThatLeftIsNotKeptAliveByTheFuture(View view) {
    WeakReference<Probe> left = subscribeAndLeave(view.of(promise));

    eventually(
        () -> {
          System.gc();
          return left.refersTo(null);
        },
        () -> "The pending future still holds the subscriber");
    assertFalse(promise.isDone());
  }

  private WeakReference<Probe> subscribeAndLeave(Publisher<Integer> publisher) {
    Probe probe = new Probe(1, trace);
    bridge.subscribe(publisher, probe, ledger::discard);
    probe.cancel();
    return new WeakReference<>(probe);
  }

  @OnEach
  void anEmptyCollectionCompletesWithoutDemand(CollectionForm form) {
    assertEquals(List.of(), subscribe(form.of(List.of()), 0).completion());
  }

  @OnEach
  void aNullResultAmongSeveralIsSkipped(CollectionForm form) {
    assertEquals(
        List.of(1, 3), subscribe(form.of(List.of(() -> 1, () -> null, () -> 3))).completion());
  }

  @OnEach(without = IN_ORDER)
  void resultsComeInTheOrderOfCompletion(CollectionForm form) {
    Probe probe = subscribe(form.of(List.of(promise, () -> traceLater("slow"), () -> 3)));
    probe.items.assertBecomes(3, RESULT);

    promise.complete(1);

    assertEquals(List.of(3, RESULT, 1), probe.completion());
  }

  @OnEach(with = IN_ORDER)
  void resultsComeInTheOrderOfTheArguments(CollectionForm form) {
    Probe probe = subscribe(form.of(List.of(() -> 1, promise, () -> traceLater("finished"))));
    trace.blockUntil("finished");
    probe.items.assertBecomes(1);

    promise.complete(2);

    assertEquals(List.of(1, 2, RESULT), probe.completion());
  }

  @OnEach(with = IN_ORDER)
  void aFailureComesInTheOrderOfTheArguments(CollectionForm form) {
    Probe probe = subscribe(form.of(List.of(() -> traceLater("slow"), () -> raise(failure))));

    assertSame(failure, probe.failure());
    probe.items.assertIs(RESULT);
  }

  @OnEach(with = BACKPRESSURE)
  void allCoroutinesStartOnSubscribeAndTheirResultsWaitForDemand(CollectionForm form) {
    Probe probe = subscribe(form.of(List.of(() -> traceLater("a"), () -> traceLater("b"))), 0);
    trace.assertBecomes("a", "b");
    probe.items.assertIs();

    probe.request(1);
    probe.items.assertBecomes(RESULT);
    probe.request(1);

    assertEquals(List.of(RESULT, RESULT), probe.completion());
  }

  @OnEach
  void aCancelStopsTheCoroutinesAndSparesTheFutures(CollectionForm form) {
    Coroutine<Integer> coroutine = () -> {
      traceOnceSuspended("waiting");
      return hangThenTrace("cleaned up");
    };
    Probe probe = subscribe(form.of(List.of(promise, coroutine)));
    trace.blockUntil("waiting");

    probe.cancel();

    assertFinalTrace("waiting", "cleaned up");
    assertFalse(promise.isDone());
  }

  @OnEach
  void aFailureStopsTheCoroutinesFirstAndSparesTheFutures(CollectionForm form) {
    Probe probe = subscribe(
        form.of(List.of(() -> raiseLater(failure), promise, () -> hangThenTrace("cleaned up"))));

    assertSame(failure, probe.failure());
    assertFinalTrace("cleaned up", "onError");
    assertFalse(promise.isDone());
  }
}
