package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.currentTask;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Trait.BACKPRESSURE;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.FutureForm;
import dev.loopbridge.contract.Form.IteratorForm;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Subscriber;

/** What has happened to a body's sources by the time that its subscriber's cancel returns. */
abstract class SubscriberCancelContract extends BridgeFixture {
  SubscriberCancelContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach(crossed = false)
  void theSourceIsCancelledWhenTheSubscribersCancelReturns(AwaitForm form, BuilderForm builder) {
    Source source = Source.manual();
    Gate busyLoop = new Gate();
    Probe probe = subscribe(builder.of(() -> {
      createTask(busyLoop::block);
      form.await(source);
      return RESULT;
    }));

    cancelWhileStoppedAt(busyLoop, probe, () -> assertEquals(1, source.cancels()));

    assertFinalTrace();
    assertEquals(1, source.cancels());
  }

  @OnEach(crossed = false)
  void theSourceOfAnyTaskIsCancelledWhenCancelReturns(AwaitForm form, Nesting nesting) {
    Source source = Source.manual();
    Gate busyLoop = new Gate();
    Probe probe = launch(() -> nesting.run(() -> {
      EventLoop.current().callSoon(busyLoop::block);
      form.await(source);
      return RESULT;
    }));

    cancelWhileStoppedAt(busyLoop, probe, () -> assertEquals(1, source.cancels()));

    blockUntilNoTaskIsLive();
    assertEquals(1, source.cancels());
  }

  @OnEach
  void aFutureThatNobodyAwaitsYetIsCancelledWhenCancelReturns(FutureForm form) {
    assertCancelledWhileTheBodyIsBusy(form::start);
  }

  @OnEach
  void anIdleIteratorIsCancelledWhenCancelReturns(IteratorForm form) {
    assertCancelledWhileTheBodyIsBusy(source -> form.open(source, ledger));
  }

  private void assertCancelledWhileTheBodyIsBusy(Consumer<Source> subscribeTo) {
    Source source = Source.manual();
    Gate busyBody = new Gate();
    Probe probe = launch(() -> {
      subscribeTo.accept(source);
      busyBody.block();
    });

    cancelWhileStoppedAt(busyBody, probe, () -> assertEquals(1, source.cancels()));

    blockUntilNoTaskIsLive();
    assertEquals(1, source.cancels());
  }

  @OnEach(crossed = false)
  void noStatementFollowsTheCancelUntilTheBodyHasSeenIt(AwaitForm form, BuilderForm builder) {
    Gate busyBody = new Gate();
    Probe probe = subscribe(builder.of(() -> {
      busyBody.block();
      return writeThenCleanUp(form);
    }));

    cancelWhileStoppedAt(busyBody, probe, () -> {});

    assertFinalTrace("saw the cancel", "clean-up statement", "cleaned up");
  }

  @OnEach(crossed = false)
  void noStatementFollowsTheCancelInATaskThatWasAboutToResume(AwaitForm form, Nesting nesting) {
    Gate busyLoop = new Gate();
    Probe probe = launch(() -> nesting.run(() -> {
      EventLoop.current().callSoon(busyLoop::block);
      try {
        sleep(Duration.ZERO);
      } catch (CancelledError cancel) {
        cleanUp(form);
        throw cancel;
      }
      return writeThenCleanUp(form);
    }));

    cancelWhileStoppedAt(busyLoop, probe, () -> {});

    assertFinalTrace("saw the cancel", "clean-up statement", "cleaned up");
  }

  @OnEach
  void noStatementComesFromATaskThatTheUnawareBodyStartsAfterTheCancel(AwaitForm form) {
    Source statement = Source.of(1);
    Gate busyBody = new Gate();
    Probe probe = launch(() -> {
      busyBody.block();
      createTask(() -> form.await(statement));
      hangThenTrace("cleaned up");
    });

    cancelWhileStoppedAt(busyBody, probe, () -> {});

    assertFinalTrace("cleaned up");
    assertEquals(0, statement.subscriptions());
  }

  private Integer writeThenCleanUp(AwaitForm form) throws Exception {
    try {
      form.await(Source.of(1).inSubscribe(() -> trace.add("late statement")));
      return RESULT;
    } catch (CancelledError cancel) {
      cleanUp(form);
      throw cancel;
    }
  }

  private void cleanUp(AwaitForm form) throws Exception {
    trace.add("saw the cancel");
    Source statement = Source.of(1).inSubscribe(() -> trace.add("clean-up statement"));
    form.await(Timing.LATER_ON_THE_LOOP.apply(statement));
    traceLater("cleaned up");
  }

  @OnEach
  void noStatementFollowsTheCancelInTheFallbackOfATimeoutThatWasCleaningUp(AwaitForm form) {
    Gate cleaningUp = new Gate();
    Coroutine<Integer> slow = () -> {
      try {
        return hang();
      } finally {
        cleaningUp.suspend();
      }
    };
    Probe probe = launch(() -> {
      try {
        withTimeout(ofMillis(1), slow);
      } catch (TimeoutException timeout) {
        writeThenCleanUp(form);
      } catch (CancelledError cancel) {
        cleanUp(form);
      }
    });

    cancelWhileStoppedAt(cleaningUp, probe, () -> {});

    assertFinalTrace("saw the cancel", "clean-up statement", "cleaned up");
  }

  @OnEach
  void aTaskThatOnceCaughtAnotherTasksCancelIsNoException(AwaitForm form) {
    Source source = Source.manual();
    Gate busyLoop = new Gate();
    Probe probe = launch(() -> {
      Task<Void> helper = startAwaiting(form, Source.manual());
      helper.cancel();
      assertThrows(CancelledError.class, helper::await);
      assertThrows(TimeoutException.class, () -> withTimeout(Duration.ZERO, Steps::hang));
      EventLoop.current().callSoon(busyLoop::block);
      form.await(source);
    });

    cancelWhileStoppedAt(busyLoop, probe, () -> assertEquals(1, source.cancels()));
  }

  @Test
  void aBodyThatSwallowedAnEarlierCancelGetsTheSubscribersAtOnce() {
    Source source = Source.manual().inCancel(() -> trace.add("cancelled"));
    Probe probe = launch(() -> {
      currentTask().cancel();
      assertThrows(CancelledError.class, Steps::hang);
      traceOnceSuspended("waiting");
      bridge.all(AwaitForm.class).get(0).await(source);
    });
    trace.blockUntil("waiting");

    probe.cancel();

    trace.assertIs("waiting", "cancelled");
  }

  @OnEach
  void aSubscribeUnderWayIsCancelledAsSoonAsItCanBe(AwaitForm form) {
    Gate inSubscribe = new Gate();
    Source source =
        Source.manual().inSubscribe(inSubscribe::block).inCancel(() -> trace.add("cancelled"));
    Probe probe = launch(() -> form.await(source));

    cancelWhileStoppedAt(inSubscribe, probe, () -> {});

    assertFinalTrace("cancelled");
  }

  @OnEach
  void aSubscriptionThatArrivesAfterTheCancelIsCancelled(AwaitForm form) {
    AtomicReference<Subscriber<? super Integer>> waiting = new AtomicReference<>();
    inSubscription(() -> startAwaiting(form, waiting::set).cancel());

    Source source = Source.manual();
    source.subscribe(waiting.get());

    assertEquals(1, source.cancels());
  }

  @OnEach(with = BACKPRESSURE)
  void aCancelNeitherOverlapsNorWaitsForARequestUnderWay(AwaitForm form) {
    Gate inRequest = new Gate();
    Source source = Source.manual().inRequest(inRequest::block);

    assertCancelledAfterTheRequest(form, source, inRequest);
  }

  @OnEach(with = {BACKPRESSURE, Trait.EACH})
  void aCancelDoesNotOverlapTheRequestOfALaterBatchEither(AwaitForm form) {
    Gate inRequest = new Gate();
    Source source = Source.endless();
    source.inRequest(() -> {
      if (source.sent() > 0) {
        inRequest.block();
      }
    });

    assertCancelledAfterTheRequest(form, source, inRequest);
  }

  private void assertCancelledAfterTheRequest(AwaitForm form, Source source, Gate inRequest) {
    source.inCancel(() -> trace.add("cancelled"));
    Probe probe = launch(() -> form.await(source));

    cancelWhileStoppedAt(inRequest, probe, () -> trace.add("cancel returned"));

    assertFinalTrace("cancel returned", "cancelled");
    assertFalse(source.overlapped());
  }

  @OnEach
  void shieldedWorkKeepsItsSourceAndMaySubscribeAgain(AwaitForm form) {
    Source first = Source.manual();
    Coroutine<Integer> audit = () -> {
      traceOnceSuspended("waiting");
      form.await(first);
      form.await(Source.of(1));
      return traceLater("audited");
    };
    Probe probe = launch(() -> await(shield(audit)));
    trace.blockUntil("waiting");

    probe.cancel();
    assertEquals(0, first.cancels());
    first.emitAndComplete();

    assertFinalTrace("waiting", "audited");
  }

  /** Cancels from the test's thread and runs {@code check}, all while the gate is shut. */
  private static void cancelWhileStoppedAt(Gate gate, Probe probe, Runnable check) {
    gate.blockUntilReached();
    try {
      probe.cancel();
      check.run();
    } finally {
      gate.open();
    }
  }
}
