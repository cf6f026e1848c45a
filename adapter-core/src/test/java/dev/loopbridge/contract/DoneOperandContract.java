package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.currentTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.zip;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Future;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.FutureForm;
import dev.loopbridge.sync.AsyncSemaphore;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** Cancels that meet an operand which has already ended, or which ends after its waiter has gone. */
abstract class DoneOperandContract extends TimedFixture {
  /** The ways to come by the outcome of a future. */
  enum Reading {
    AWAIT,
    UNCANCELLABLE_AWAIT,
    GATHER,
    ZIP,
    RACE,
    WAIT_FOR_NO_TIME;

    Object of(Future<?> future) throws Exception {
      return switch (this) {
        case AWAIT -> await(future);
        case UNCANCELLABLE_AWAIT -> uncancellable(() -> await(future));
        case GATHER -> await(gather(future));
        case ZIP -> zip(future, future, (first, second) -> first);
        case RACE -> race(future);
        case WAIT_FOR_NO_TIME -> waitFor(future, ZERO);
      };
    }
  }

  DoneOperandContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach
  void aDisposeThatEndedATaskIsNotThrownAgainInTheCleanUpOfItsReader(Reading reading) {
    disposeAt(1, () -> readAfterProtectedWork(createTask(Steps::hang), reading));
    assertFinalTrace("protected finished at 2", "clean-up finished at 3");
  }

  @OnEach
  void aTimeoutThatEndedASourceIsNotThrownAgainInTheCleanUpOfItsReader(Reading reading) {
    play(() -> assertThrows(
        TimeoutException.class,
        () -> withTimeout(
            ofSeconds(1),
            () ->
                readAfterProtectedWork(first(FutureForm.class).start(Source.manual()), reading))));
    assertFinalTrace("protected finished at 2", "clean-up finished at 3", "onComplete");
  }

  @Test
  void aTimeoutEndsALoopThatAwaitsOnlyCompletedStages() {
    inSubscription(() -> assertThrows(
        TimeoutException.class,
        () -> withTimeout(ZERO, () -> {
          for (int round = 0; round < 10_000; round++) {
            await(completedFuture(null));
          }
        })));
  }

  @Test
  void theValueOfACompletedStageIsDiscardedIfACancelIsDue() {
    inSubscription(() -> {
      Task<Integer> task = createTask(() -> {
        currentTask().cancel();
        return await(completedFuture(1));
      });
      assertThrows(CancelledError.class, task::await);
    });
    assertDiscarded(1);
  }

  @Test
  void whatACoroutineReturnsToACancelledShieldIsDiscarded() {
    inSubscription(() -> assertThrows(
        TimeoutException.class, () -> waitFor(shield(() -> work("shielded", 2)), ofSeconds(1))));
    assertDiscarded(RESULT);
  }

  @Test
  void aPermitThatACoroutineReturnsToACancelledShieldIsClosed() {
    AsyncSemaphore semaphore = new AsyncSemaphore(0);
    inSubscription(() -> {
      assertThrows(TimeoutException.class, () -> waitFor(shield(semaphore::acquire), ofSeconds(1)));
      semaphore.release();
      sleep(ofSeconds(1));
      assertFalse(semaphore.isLocked());
    });

    if (bridge.hasDiscardHook()) { // The fixture's hook reports whatever is not a number.
      Throwable report = reported.blockUntil("a report", all -> !all.isEmpty()).get(0);
      assertEquals("Discarded Permit[closed]", report.getMessage());
      assertReportedOnce(report);
    }
  }

  private void readAfterProtectedWork(Future<?> future, Reading reading) throws Exception {
    try {
      uncancellable(() -> work("protected", 2));
      reading.of(future);
    } finally {
      work("clean-up", 1);
    }
  }
}
