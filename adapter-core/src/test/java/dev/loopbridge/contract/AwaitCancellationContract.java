package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.gatherSettled;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.onAnotherThread;
import static dev.loopbridge.contract.Steps.turns;
import static dev.loopbridge.contract.Trait.BACKPRESSURE;
import static java.time.Duration.ofHours;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.FutureForm;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;

/** How a cancel reaches the source that a task awaits. */
abstract class AwaitCancellationContract extends BridgeFixture {
  AwaitCancellationContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach
  void cancellingTheTaskCancelsTheSourceOnce(AwaitForm form) {
    Source source = Source.manual();
    inSubscription(() -> {
      Task<Void> task = startAwaiting(form, source);
      task.cancel();
      assertThrows(CancelledError.class, task::await);
      assertEquals(1, source.cancels());
    });
    assertEquals(1, source.cancels());
  }

  @OnEach
  void cancellingAFutureCancelsItsSource(FutureForm form) {
    Source source = Source.manual();
    inSubscription(() -> {
      Future<?> future = form.start(source);
      assertTrue(future.cancel());
      assertThrows(CancelledError.class, future::await);
    });
    assertEquals(1, source.cancels());
  }

  @OnEach
  void aTimeoutCancelsTheSource(AwaitForm form) {
    Source source = Source.manual();
    inSubscription(() -> {
      assertThrows(TimeoutException.class, () -> withTimeout(ofHours(1), () -> form.await(source)));
      assertEquals(1, source.cancels());
    });
  }

  @OnEach
  void aCancelInTheTurnOfTheResultIsNotLost(AwaitForm form) {
    Source source = Source.manual();
    inSubscription(() -> {
      Task<Void> task = startAwaiting(form, source);
      source.emitAndComplete();
      task.cancel();
      assertThrows(CancelledError.class, task::await);
    });
  }

  @OnEach
  void aFailureInTheTurnOfACancelIsNotLost(AwaitForm form) {
    Source source = Source.manual();
    Probe probe = launch(() -> {
      Task<Void> task = startAwaiting(form, source);
      source.fail(failure);
      task.cancel();
      await(gatherSettled(task));
      if (!task.isCancelled()) {
        await(task);
      }
    });

    if (probe.blockUntilEnded().isPresent()) {
      assertSame(failure, probe.failure());
    } else {
      assertReportedOnce(failure);
    }
  }

  @OnEach
  void theErrorOfASourceThatWasAlreadyCancelledIsNotReported(AwaitForm form) {
    Source source = Source.manual();
    inSubscription(() -> {
      startAwaiting(form, source).cancel();
      turns();
      onAnotherThread(() -> source.fail(failure));
      turns();
    });
    reported.assertIs();
  }

  @OnEach(with = BACKPRESSURE)
  void itIsLoggedAtDebugInstead(AwaitForm form) {
    Source source = Source.manual();
    inSubscription(() -> startAwaiting(form, source).cancel());

    source.fail(failure);

    debugged.assertIs(failure);
  }

  @OnEach
  void aSourceThatAnswersItsCancelWithAnErrorStillCancelsTheTask(AwaitForm form) {
    Source upload = Source.manual();
    upload.inCancel(() -> upload.fail(failure));
    inSubscription(() -> {
      Task<Void> task = startAwaiting(form, upload);
      task.cancel();
      assertThrows(CancelledError.class, task::await);
    });
    reported.assertIs();
  }

  @OnEach
  void aSourceThatSignalsAfterItsLoopClosedIsNotDisturbed(AwaitForm form) {
    Source source = Source.manual();
    EventLoop loop = EventLoop.create();
    Probe probe = launch(loop, () -> {
      traceOnceSuspended("waiting");
      form.await(source);
    });
    trace.blockUntil("waiting");

    loop.close();
    assertEquals(1, source.cancels());
    source.emitAndComplete();

    assertInstanceOf(CancellationException.class, probe.failure());
  }
}
