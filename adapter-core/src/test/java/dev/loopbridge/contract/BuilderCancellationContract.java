package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.currentTask;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.hang;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Promise;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.LoopBuilder;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.reactivestreams.Subscription;

/** How a subscriber's cancel reaches a body, and how any other cancel reaches the subscriber. */
abstract class BuilderCancellationContract extends BridgeFixture {
  private static final int RACE_ROUNDS = 50;

  BuilderCancellationContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach
  void aCancelIsThrownOnceAndNothingIsSignalledAfterIt(BuilderForm builder) {
    Probe probe = subscribeUntilWaiting(builder, () -> hangThenTrace("cleaned up"));

    probe.cancel();
    probe.cancel();

    assertFinalTrace("waiting", "cleaned up");
  }

  @OnEach(crossed = false)
  void eachTaskOfTheBodyIsCancelledOnlyOnce(BuilderForm builder, Nesting nesting) {
    Coroutine<Integer> child = () -> {
      traceOnceSuspended("waiting");
      return hangThenTrace("child cleaned up");
    };
    Probe probe = subscribeTo(builder, () -> nesting.run(child));
    trace.blockUntil("waiting");

    probe.cancel();

    assertFinalTrace("waiting", "child cleaned up");
  }

  @OnEach
  void aCancelNeitherWaitsForNorInterruptsABlockedBody(BuilderForm builder) {
    Gate busyBody = new Gate();
    Coroutine<Integer> body = () -> {
      busyBody.block();
      trace.add("interrupted: " + Thread.currentThread().isInterrupted());
      return hangThenTrace("cleaned up");
    };
    Probe probe = subscribe(builder.of(body));
    busyBody.blockUntilReached();

    probe.cancel();
    trace.add("cancel returned");
    busyBody.open();

    assertFinalTrace("cancel returned", "interrupted: false", "cleaned up");
  }

  @OnEach
  void aCancelInOnSubscribeLetsNoStatementRun(BuilderForm builder) {
    AwaitForm form = bridge.all(AwaitForm.class).get(0);
    Source statement = Source.of(1);
    Probe impatient = new Probe(0, trace) {
      @Override
      public void onSubscribe(Subscription subscription) {
        super.onSubscribe(subscription);
        cancel();
      }
    };

    subscribe(builder.of(() -> form.await(statement).get(0)), impatient);

    assertFinalTrace();
    assertEquals(0, statement.subscriptions());
  }

  @OnEach
  void aCleanUpMayStartTasksAndUseATimeout(BuilderForm builder) {
    Coroutine<Integer> body = () -> {
      try {
        return hang();
      } finally {
        await(createTask(() -> traceLater("flushed")));
        assertThrows(TimeoutException.class, () -> withTimeout(ofMillis(1), Steps::hang));
        trace.add("gave up on the close");
      }
    };

    subscribeUntilWaiting(builder, body).cancel();

    assertFinalTrace("waiting", "flushed", "gave up on the close");
  }

  @OnEach
  void whatACleanUpStartsAndLeavesRunningIsCancelledToo(BuilderForm builder) {
    Coroutine<Integer> body = () -> {
      try {
        return hang();
      } finally {
        createTask(() -> hangThenTrace("leftover cleaned up"));
        traceLater("cleaned up");
      }
    };

    subscribeUntilWaiting(builder, body).cancel();

    assertFinalTrace("waiting", "cleaned up", "leftover cleaned up");
  }

  @OnEach
  void aBodyThatHasNotYetSeenTheCancelCanStillShieldWork(BuilderForm builder) {
    Gate busyBody = new Gate();
    Coroutine<Integer> audit = () -> traceLater("audited");
    Probe probe = subscribe(builder.of(() -> {
      busyBody.block();
      return await(shield(audit));
    }));
    busyBody.blockUntilReached();

    probe.cancel();
    busyBody.open();

    assertFinalTrace("audited");
  }

  @OnEach
  void aCancelInterruptsBlockingWork(BuilderForm builder) {
    Coroutine<Integer> body = () -> toThread(() -> {
      trace.add("blocking");
      assertThrows(InterruptedException.class, new CountDownLatch(1)::await);
      trace.add("interrupted");
      return RESULT;
    });
    Probe probe = subscribe(builder.of(body));
    trace.blockUntil("blocking");

    probe.cancel();

    assertFinalTrace("blocking", "interrupted");
  }

  @OnEach
  void aFailureOfTheCleanUpIsReportedOnce(BuilderForm builder) {
    Coroutine<Integer> body = () -> {
      try {
        return hang();
      } catch (CancelledError cancel) {
        throw failure;
      }
    };

    subscribeUntilWaiting(builder, body).cancel();

    assertReportedOnce(failure);
    assertFinalTrace("waiting");
  }

  @OnEach
  void aFailureThatRacesTheCancelIsDeliveredOrReportedOnce(BuilderForm builder) {
    for (int round = 0; round < RACE_ROUNDS; round++) {
      IOException racing = new IOException("round " + round);
      Gate start = new Gate();
      Probe probe = subscribe(builder.of(() -> {
        start.block();
        throw racing;
      }));
      start.blockUntilReached();

      start.open();
      probe.cancel();

      eventually(
          () -> probe.hasEnded() || reported.entries().contains(racing), () -> "Lost " + racing);
      if (probe.hasEnded()) {
        assertSame(racing, probe.failure());
      } else {
        assertReportedOnce(racing);
      }
    }
  }

  @OnEach
  void awaitingAForeignTaskPassesTheCancelOn(BuilderForm builder) {
    Task<Integer> foreign = EventLoop.create().createTask(Steps::hang);

    subscribeUntilWaiting(builder, foreign::await).cancel();

    assertThrows(
        CancellationException.class, () -> foreign.toCompletableFuture().join());
  }

  @OnEach
  void aCancelSparesTheOtherSubscriptionsOfASharedLoop(LoopBuilder builder) {
    EventLoop shared = EventLoop.create();
    Promise<Integer> answer = shared.createFuture();
    Probe staying = subscribe(builder.of(shared, answer::await));
    Probe leaving = subscribe(builder.of(shared, () -> {
      traceOnceSuspended("waiting");
      return hangThenTrace("cleaned up");
    }));
    trace.blockUntil("waiting");

    leaving.cancel();
    trace.blockUntil("cleaned up");
    answer.complete(RESULT);

    assertEquals(carried(builder, RESULT), staying.completion());
  }

  @OnEach
  void aBodyThatTimesOutSignalsAnError(BuilderForm builder) {
    Probe probe = subscribe(builder.of(() -> withTimeout(ofMillis(1), Steps::hang)));

    assertInstanceOf(TimeoutException.class, probe.failure());
  }

  @OnEach
  void aBodyThatAwaitsATaskThatSomeoneElseCancelledSignalsAnError(BuilderForm builder) {
    Task<Integer> foreign = EventLoop.create().createTask(Steps::hang);
    Probe probe = subscribeUntilWaiting(builder, foreign::await);

    foreign.cancel();

    assertInstanceOf(CancellationException.class, probe.failure());
  }

  @OnEach
  void aBodyWhoseTaskIsCancelledSignalsAnErrorAfterItsCleanUp(BuilderForm builder) {
    AtomicReference<Task<?>> task = new AtomicReference<>();
    Probe probe = subscribeUntilWaiting(builder, () -> {
      task.set(currentTask());
      return hangThenTrace("cleaned up");
    });

    task.get().cancel();

    assertInstanceOf(CancellationException.class, probe.failure());
    assertFinalTrace("waiting", "cleaned up", "onError");
  }

  @OnEach
  void aBodyWhoseLoopIsClosedSignalsAnErrorAfterItsCleanUp(BuilderForm builder) {
    AtomicReference<EventLoop> loop = new AtomicReference<>();
    Probe probe = subscribeUntilWaiting(builder, () -> {
      loop.set(EventLoop.current());
      return hangThenTrace("cleaned up");
    });

    loop.get().close();

    assertInstanceOf(CancellationException.class, probe.failure());
    assertFinalTrace("waiting", "cleaned up", "onError");
  }

  private Probe subscribeUntilWaiting(BuilderForm builder, Coroutine<Integer> body) {
    Probe probe = subscribe(builder.of(() -> {
      traceOnceSuspended("waiting");
      return body.await();
    }));
    trace.blockUntil("waiting");
    return probe;
  }
}
