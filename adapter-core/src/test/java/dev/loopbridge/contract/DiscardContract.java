package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.gatherSettled;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.waitUntil;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.raiseLater;
import static dev.loopbridge.contract.Steps.startThread;
import static dev.loopbridge.contract.Steps.turns;
import static dev.loopbridge.contract.Trait.BACKPRESSURE;
import static dev.loopbridge.contract.Trait.DISCARDS;
import static dev.loopbridge.contract.Trait.EACH;
import static dev.loopbridge.contract.Trait.FIRST;
import static dev.loopbridge.contract.Trait.MANY;
import static dev.loopbridge.contract.Trait.ONLY;
import static java.time.Duration.ofHours;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Outcome;
import dev.loopbridge.Producer;
import dev.loopbridge.ReturnWhen;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.CollectionForm;
import dev.loopbridge.contract.Form.ForEachForm;
import dev.loopbridge.contract.Form.FutureForm;
import dev.loopbridge.contract.Form.IteratorForm;
import dev.loopbridge.contract.Form.SourceKind;
import dev.loopbridge.contract.Form.StreamBuilder;
import dev.loopbridge.contract.Form.View;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** That every item that a bridge takes is delivered or discarded, exactly once. */
abstract class DiscardContract extends BridgeFixture {
  private static final int RACE_ROUNDS = 30;

  DiscardContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach(
      with = DISCARDS,
      without = {FIRST, EACH},
      needsDiscardHook = true)
  void anItemThatAFailureFollowsIsDiscarded(AwaitForm form, Timing timing) {
    Source source = Source.failingAfter(1, failure);

    inSubscription(() -> assertThrowsSame(failure, () -> form.await(timing.apply(source), ledger)));

    assertOnlyDiscarded(1);
  }

  @OnEach(
      with = DISCARDS,
      without = {FIRST, EACH},
      needsDiscardHook = true)
  void anItemThatACancelFollowsIsDiscarded(AwaitForm form) {
    inSubscription(() -> startAwaiting(form, Source.openAfter(1)).cancel());

    assertOnlyDiscarded(1);
  }

  @OnEach(with = DISCARDS)
  void anItemThatArrivesInTheTurnOfACancelIsDiscarded(AwaitForm form) {
    Source source = Source.manual();
    inSubscription(() -> {
      Task<Void> task = startAwaiting(form, source);
      source.emitAndComplete();
      task.cancel();
    });

    assertOnlyDiscarded(1);
  }

  @OnEach(with = DISCARDS)
  void anItemThatArrivesAfterTheSubscriptionEndedIsDiscarded(AwaitForm form) {
    Source source = Source.manual();
    inSubscription(() -> startAwaiting(form, source).cancel());

    source.emit();

    assertOnlyDiscarded(1);
  }

  @OnEach(with = DISCARDS)
  void anItemThatRacesASubscribersCancelIsAccountedFor(AwaitForm form) {
    for (int round = 0; round < RACE_ROUNDS; round++) {
      ledger = new Ledger();
      Ledger ofThisRound = ledger;
      Source source = Source.manual();
      Gate waiting = new Gate();
      Probe probe = launch(() -> {
        EventLoop.current().callSoon(waiting::open);
        form.await(source, ofThisRound);
      });
      waiting.block();

      startThread(probe::cancel);
      source.emitAndComplete();

      assertAccountsFor(source);
    }
  }

  @OnEach(with = {DISCARDS, MANY})
  void eachItemOfALongSourceIsAccountedFor(AwaitForm form, Timing timing) {
    Source source = Source.of(300);

    inSubscription(() -> await(gatherSettled(startAwaiting(form, timing.apply(source)))));

    assertAccountsFor(source);
  }

  @OnEach(with = {DISCARDS, MANY})
  void eachItemOfALongSourceThatFailsIsAccountedFor(AwaitForm form, Timing timing) {
    Source source = Source.failingAfter(300, failure);

    inSubscription(() -> await(gatherSettled(startAwaiting(form, timing.apply(source)))));

    assertAccountsFor(source);
  }

  @OnEach(
      with = {DISCARDS, MANY},
      without = {FIRST, ONLY})
  void eachItemOfAnEndlessSourceThatIsCancelledIsAccountedFor(AwaitForm form, Timing timing) {
    // An await that asks for everything cannot stop a loop callback that sends it for ever.
    boolean paced = form.is(Trait.EACH) || timing == Timing.READY;
    Source source = paced ? Source.endless() : Source.openAfter(600);
    inSubscription(() -> {
      Task<Void> task = createTask(() -> form.await(timing.apply(source), ledger));
      while (source.sent() < 300) {
        sleep(Duration.ZERO);
      }
      task.cancel();
    });

    assertAccountsFor(source);
  }

  @OnEach(with = DISCARDS)
  void anItemThatAnAwaitReturnedIsTheUsers(AwaitForm form, SourceKind kind) {
    Probe probe = launch(() -> {
      form.await(kind.one().get(), ledger);
      throw failure;
    });

    assertSame(failure, probe.failure());
    assertOnlyDiscarded();
    ledger.delivered.assertIs(1);
  }

  @OnEach(with = DISCARDS)
  void closingAnIteratorDiscardsThePrefetchedItemsAndTheLateOnes(IteratorForm form) {
    Source source = Source.manual();
    inSubscription(() -> {
      AsyncIterator<Integer> items = form.open(source, ledger);
      emitUpTo((form.prefetch() + 1) / 2, source);
      ledger.deliver(items.next());
      startThread(() -> emitUpTo(form.prefetch(), source));
      items.close();
    });

    ledger.assertAccountsFor(form::prefetch);
    ledger.delivered.assertIs(1);
  }

  private static void emitUpTo(int last, Source source) {
    while (source.sent() < last) {
      source.emit();
    }
  }

  @OnEach(with = DISCARDS)
  void aHookThatThrowsDoesNotThrowIntoTheSource(IteratorForm form) {
    Source source = Source.manual();
    RuntimeException broken = new IllegalStateException("release failed");
    Consumer<Integer> onDiscard = item -> {
      throw broken;
    };
    inSubscription(() -> form.call().apply(source, onDiscard).close());

    source.emit();

    // An overload that takes no hook leaves the item to the subscriber's.
    if (ledger.discarded.entries().isEmpty()) {
      assertReportedOnce(broken);
    }
  }

  @OnEach(with = DISCARDS)
  void anItemThatHasNextSawButNextNeverTookIsDiscarded(IteratorForm form, SourceKind kind) {
    inSubscription(() -> assertTrue(form.open(kind.one().get(), ledger).hasNext()));

    assertOnlyDiscarded(1);
  }

  @OnEach(with = DISCARDS)
  void forEachDiscardsWhatItsActionNeverSaw(ForEachForm form) {
    inSubscription(() ->
        assertThrowsSame(failure, () -> form.run(Source.of(3), ledger, item -> raise(failure))));

    assertOnlyDiscarded(2, 3);
  }

  @OnEach(with = DISCARDS, needsDiscardHook = true)
  void aFutureThatNobodyReadIsDiscarded(FutureForm form, SourceKind kind) {
    inSubscription(() -> form.start(kind.one().get()));

    assertOnlyDiscarded(1);
  }

  @OnEach(with = DISCARDS, needsDiscardHook = true)
  void aFutureThatAnUnreadGatherHoldsIsDiscarded(FutureForm form, SourceKind kind) {
    inSubscription(() -> gather(form.start(kind.one().get())));

    assertOnlyDiscarded(1);
  }

  @OnEach(with = DISCARDS, needsDiscardHook = true)
  void aFutureWhoseGatherOrZipFailedIsDiscarded(FutureForm form) {
    Coroutine<Integer> failing = () -> raiseLater(failure);
    inSubscription(() -> {
      assertThrowsSame(failure, () -> await(gather(form.start(Source.of(1)), failing)));
      assertThrowsSame(failure, () -> zip(form.start(Source.of(1)), failing, (a, b) -> a));
    });

    assertOnlyDiscarded(1, 1);
  }

  @OnEach(with = DISCARDS, needsDiscardHook = true)
  void aFutureThatLostARaceIsDiscarded(FutureForm form) {
    inSubscription(() -> assertEquals(1, race(form.start(Source.of(1)), form.start(Source.of(1)))));

    assertOnlyDiscarded(1);
  }

  @OnEach(with = DISCARDS, needsDiscardHook = true)
  void aShieldedFutureWhoseWaiterLeftIsDiscarded(FutureForm form) {
    Source source = Source.manual();
    inSubscription(() -> {
      Future<?> shielded = shield(form.start(source));
      assertThrows(TimeoutException.class, () -> waitFor(shielded, ofHours(1)));
      source.emitAndComplete();
      turns();
    });

    assertOnlyDiscarded(1);
  }

  @OnEach(with = DISCARDS, needsDiscardHook = true)
  void aFutureThatWasReadInAnyWayIsNotDiscarded(FutureForm form, SourceKind kind) {
    Supplier<Future<?>> one = () -> form.start(kind.one().get());
    inSubscription(() -> {
      assertEquals(List.of(1, 1), await(gather(one.get(), one.get())));
      assertEquals(List.of(List.of(1)), await(gather(gather(one.get()))));
      assertEquals(List.of(new Outcome.Success<>(1)), await(gatherSettled(one.get())));
      assertEquals(List.of(1, 1), zip(one.get(), one.get(), (a, b) -> List.of(a, b)));
      assertEquals(1, race(one.get()));
      assertEquals(1, await(shield(one.get())));
      assertEquals(1, waitFor(one.get(), null));
      assertEquals(1, await(one.get().toCompletableFuture()));
      one.get().addDoneCallback(done -> trace.add("read " + done.outcome()));
      Future<?> polled = one.get();
      waitUntil(ReturnWhen.ALL_COMPLETED, List.of(polled), null);
      assertEquals(1, polled.result());
    });

    assertOnlyDiscarded();
  }

  @OnEach(with = DISCARDS, needsDiscardHook = true)
  void aResultThatIsReturnedAfterTheCancelIsDiscarded(BuilderForm builder) {
    Gate busyBody = new Gate();
    Probe probe = subscribeTo(builder, busyBody::block);
    busyBody.blockUntilReached();

    probe.cancel();
    busyBody.open();

    assertOnlyDiscarded(RESULT);
    probe.items.assertIs();
  }

  @OnEach(with = DISCARDS, needsDiscardHook = true)
  void aResultThatWaitsForDemandIsDiscardedByACancel(BuilderForm builder) {
    Probe probe = subscribe(builder.of(this::returnAndTraceAfterwards), 0);
    trace.blockUntil("returned");

    probe.cancel();
    probe.request(1);

    assertOnlyDiscarded(RESULT);
    probe.items.assertIs();
  }

  @OnEach(with = DISCARDS, without = MANY, needsDiscardHook = true)
  void aResultThatTheFailureOfItsWorkReplacesIsDiscarded(BuilderForm builder) {
    Probe probe = subscribeTo(builder, () -> createTask(() -> raiseLater(failure)));

    assertSame(failure, probe.failure());
    assertOnlyDiscarded(RESULT);
  }

  @OnEach(with = DISCARDS, needsDiscardHook = true)
  void itemsParkedInEmitAreDiscardedByACancel(StreamBuilder builder) {
    Producer<Integer> producer = out -> {
      out.emit(1);
      createTask(() -> out.emit(3));
      createTask(() -> traceLater("parked"));
      out.emit(2);
    };
    Probe probe = subscribe(builder.of(producer), 1);
    trace.blockUntil("parked");

    probe.cancel();

    probe.items.entries().forEach(ledger::deliver);
    blockUntilNoTaskIsLive();
    ledger.assertAccountsFor(() -> 3);
    ledger.delivered.assertIs(1);
  }

  @OnEach(with = DISCARDS, needsDiscardHook = true)
  void aFinishedCoroutineOfACollectionIsDiscardedByACancel(CollectionForm form) {
    Coroutine<Integer> slow = () -> {
      traceLater("the others finished");
      return hang();
    };
    Probe probe = subscribe(form.of(List.of(slow, () -> 1, () -> 2)), 0);
    trace.blockUntil("the others finished");

    probe.cancel();

    blockUntilNoTaskIsLive();
    ledger.assertAccountsFor(() -> 2);
  }

  @OnEach(with = DISCARDS, needsDiscardHook = true)
  void aViewDiscardsNothing(View view) throws Exception {
    EventLoop loop = EventLoop.create();
    Task<Integer> task = loop.createTask(() -> RESULT);
    Probe probe = subscribe(view.of(task), 0);
    loop.runUntilComplete(() -> traceLater("finished"));

    probe.cancel();

    assertOnlyDiscarded();
    assertEquals(RESULT, task.result());
  }

  @OnEach(with = BACKPRESSURE)
  void aValueThatWaitsForAViewersDemandHoldsNobodyUpAndIsDiscardedWhenThatLeaves(View view) {
    FutureForm form = bridge.all(FutureForm.class).get(0);
    Probe viewer = new Probe(0, new Journal<>());
    inSubscription(() -> {
      @SuppressWarnings("unchecked")
      Future<Integer> future = (Future<Integer>) form.start(Source.of(1));
      subscribe(view.of(future), viewer);
    });
    ledger.discarded.assertIs();

    viewer.cancel();

    assertOnlyDiscarded(form.is(DISCARDS) ? new Object[] {1} : new Object[0]);
  }

  private void assertAccountsFor(Source source) {
    blockUntilNoTaskIsLive();
    ledger.assertAccountsFor(source::sent);
  }

  private void assertOnlyDiscarded(Object... items) {
    ledger.discarded.assertBecomes(items);
    blockUntilNoTaskIsLive();
    ledger.discarded.assertIs(items);
  }
}
