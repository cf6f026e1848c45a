package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.taskGroup;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.raiseLater;
import static dev.loopbridge.contract.Trait.BACKPRESSURE;
import static dev.loopbridge.contract.Trait.GIVEN_LOOP;
import static dev.loopbridge.contract.Trait.MANY;
import static dev.loopbridge.contract.Trait.NEEDS_ITEM;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.LoopBuilder;
import java.util.List;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import org.reactivestreams.Publisher;

/** What a builder signals, and where its body runs. */
abstract class BuilderContract extends BridgeFixture {
  BuilderContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach
  void signalsTheResultOfABodyThatNeverSuspends(BuilderForm builder) {
    assertEquals(carried(builder, RESULT), subscribe(builder.of(() -> RESULT)).completion());
    blockUntilNoTaskIsLive();
    ledger.discarded.assertIs();
  }

  @OnEach
  void runsTheBodyAnewForEachSubscriberAndNotBefore(BuilderForm builder) {
    Publisher<Integer> cold = builder.of(() -> traceLater("ran"));
    assertFinalTrace();

    assertEquals(carried(builder, RESULT), subscribe(cold).completion());
    assertEquals(carried(builder, RESULT), subscribe(cold).completion());

    assertFinalTrace("ran", "onComplete", "ran", "onComplete");
  }

  @OnEach
  void aNullResultCompletesEmptyWithoutDemandOrFailsWhereAnItemIsNeeded(BuilderForm builder) {
    if (builder.is(NEEDS_ITEM)) {
      assertInstanceOf(
          NullPointerException.class, subscribe(builder.of(() -> null)).failure());
    } else {
      assertEquals(List.of(), subscribe(builder.of(() -> null), 0).completion());
    }
  }

  @OnEach
  void signalsTheOriginalExceptionWithoutDemand(BuilderForm builder) {
    assertSame(failure, subscribe(builder.of(() -> raise(failure)), 0).failure());
  }

  @OnEach(with = BACKPRESSURE)
  void theResultWaitsForDemand(BuilderForm builder) {
    Probe probe = subscribe(builder.of(this::returnAndTraceAfterwards), 0);
    trace.assertBecomes("returned");
    probe.items.assertIs();

    probe.request(1);

    assertEquals(List.of(RESULT), probe.completion());
  }

  @OnEach
  void theBodyStartsOnAnotherThread(BuilderForm builder) {
    Gate busyBody = new Gate();
    Probe probe = subscribeTo(builder, busyBody::block);
    busyBody.blockUntilReached();
    assertFalse(probe.hasEnded());

    busyBody.open();
    probe.completion();
  }

  @OnEach
  void aBlockedSubscriptionStallsNoOther(BuilderForm builder) {
    Gate busyBody = new Gate();
    Probe blocked = subscribeTo(builder, busyBody::block);
    busyBody.blockUntilReached();

    subscribe(builder.of(() -> RESULT)).completion();

    busyBody.open();
    blocked.completion();
  }

  @OnEach(without = GIVEN_LOOP)
  void eachSubscriptionHasItsOwnLoopEvenWhenNested(BuilderForm builder) {
    Journal<EventLoop> loops = new Journal<>();
    Publisher<Integer> noteLoop = builder.of(() -> noteLoop(loops));

    subscribe(noteLoop).completion();
    inSubscription(() -> {
      noteLoop(loops);
      subscribe(noteLoop);
    });

    assertEquals(
        3, Set.copyOf(loops.blockUntil("three", all -> all.size() == 3)).size());
  }

  @OnEach
  void aGivenLoopIsSharedAndOutlivesItsSubscriptions(LoopBuilder builder) {
    Journal<EventLoop> loops = new Journal<>();
    try (EventLoop shared = EventLoop.create()) {
      subscribe(builder.of(shared, () -> noteLoop(loops))).completion();
      subscribe(builder.of(shared, () -> noteLoop(loops))).completion();
      loops.assertIs(shared, shared);
    }
  }

  @OnEach
  void aClosedLoopRefusesTheSubscriber(LoopBuilder builder) {
    EventLoop closed = EventLoop.create();
    closed.close();

    Probe probe = subscribe(builder.of(closed, () -> traceLater("ran")));

    assertInstanceOf(RejectedExecutionException.class, probe.failure());
    assertFinalTrace("onError");
  }

  @OnEach(with = {MANY, Trait.BACKPRESSURE}) // An Observable's body is behind an operator.
  void aSubscriberWhoseOnNextThrowsGetsThatException(BuilderForm builder) {
    RuntimeException broken = new IllegalStateException("onNext");
    Probe throwing = new Probe(1, trace) {
      @Override
      public void onNext(Integer item) {
        throw broken;
      }
    };

    assertSame(broken, subscribe(builder.of(() -> RESULT), throwing).failure());
  }

  @OnEach
  void theInterruptFlagIsClearInOnError(BuilderForm builder) {
    Probe fallback = new Probe(1, trace) {
      @Override
      public void onError(Throwable error) {
        trace.add("interrupted: " + Thread.currentThread().isInterrupted());
        super.onError(error);
      }
    };
    Coroutine<Integer> body = () -> {
      createTask(Steps::hang);
      return raiseLater(failure);
    };

    subscribe(builder.of(body), fallback);

    assertFinalTrace("interrupted: false", "onError");
  }

  @OnEach(without = GIVEN_LOOP)
  void aCallbacksFailureGoesToTheLibrarysErrorHook(BuilderForm builder) {
    RuntimeException broken = new IllegalStateException("callback");
    Coroutine<Integer> body = () -> {
      EventLoop.current().callSoon(() -> {
        throw broken;
      });
      return traceLater("went on");
    };

    subscribe(builder.of(body)).completion();

    assertReportedOnce(broken);
    logged.assertIs();
  }

  @OnEach
  void aLaterFailureOfAGatherIsReportedOnce(BuilderForm builder) {
    Coroutine<Integer> first = () -> raise(failure);
    Coroutine<Integer> later = () -> raise(otherFailure);

    Probe probe = subscribe(builder.of(() -> await(gather(first, later)).get(0)));

    assertSame(failure, probe.failure());
    assertReportedOnce(otherFailure);
  }

  @OnEach
  void aGroupsFailuresArriveAsOneAndNothingIsReported(BuilderForm builder) {
    Coroutine<Integer> body = () -> taskGroup(group -> {
      group.createTask(() -> raise(failure));
      group.createTask(() -> raise(otherFailure));
      return RESULT;
    });

    assertSame(failure, subscribe(builder.of(body)).failure());
    assertSame(otherFailure, failure.getSuppressed()[0]);
  }

  private static Integer noteLoop(Journal<EventLoop> loops) {
    loops.add(EventLoop.current());
    return RESULT;
  }
}
