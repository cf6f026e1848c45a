package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.asCompleted;
import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.gatherSettled;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.waitUntil;
import static dev.loopbridge.ReturnWhen.ALL_COMPLETED;
import static dev.loopbridge.contract.Steps.assertCollected;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.failureOf;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raise;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Outcome;
import dev.loopbridge.Promise;
import dev.loopbridge.Task;
import dev.loopbridge.TimeSource;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.contract.Steps;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** That no failure is lost and none is told twice. The fixture fails on any report too many. */
class ReportingTest extends CoreFixture {
  @Test
  void aCallbacksFailureIsLoggedAndTheLoopGoesOn() {
    EventLoop loop = newLoop();
    LinkageError error = new LinkageError();

    loop.callSoon(throwing(error));
    loop.callSoon(() -> trace.add("next"));

    trace.assertBecomes("next");
    logged.assertIs(error);
    assertReportedOnce(error);
  }

  @Test
  void aHandlerTakesThePlaceOfTheLog() throws Exception {
    Journal<Throwable> handled = new Journal<>();
    LinkageError ofTimer = new LinkageError("timer");
    LinkageError ofDoneCallback = new LinkageError("done callback");

    virtually(() -> {
      EventLoop.current().setExceptionHandler(handled::add);
      EventLoop.current().callLater(ofSeconds(1), throwing(ofTimer));
      Task<Integer> task = createTask(valueAfter(2, 1));
      task.addDoneCallback(done -> throwing(ofDoneCallback).run());
      await(task);
      started(failingCleanUp(failure));
    });

    handled.assertIs(ofTimer, ofDoneCallback, failure);
  }

  @Test
  void aHandlerThatThrowsHasBothFailuresLogged() throws Exception {
    LinkageError ofHandler = new LinkageError();

    virtually(() -> {
      EventLoop.current().setExceptionHandler(error -> throwing(ofHandler).run());
      started(() -> raise(failure));
    });

    assertReportedOnce(failure);
    assertReportedOnce(ofHandler);
  }

  @Test
  void aHandlerThatRethrowsHasTheFailureLoggedOnce() {
    EventLoop loop = newLoop();
    LinkageError error = new LinkageError();
    loop.setExceptionHandler(same -> throwing(error).run());

    loop.callSoon(throwing(error));
    loop.close();

    assertReportedOnce(error);
  }

  @Test
  void aFailureMayBeRetrievedLongAfterItHappened() throws Exception {
    virtually(() -> {
      Task<Integer> task = createTask(() -> raise(failure));
      sleep(ofHours(1));
      System.gc();
      assertThrowsSame(failure, task::await);
    });
  }

  @Test
  void resultOutcomeAndToCompletableFutureEachRetrieve() throws Exception {
    virtually(() -> {
      assertThrowsSame(failure, started(() -> raise(failure))::result);
      assertSame(failure, failureOf(started(() -> raise(failure))));
      assertTrue(started(() -> raise(failure)).toCompletableFuture().isCompletedExceptionally());
    });
  }

  @Test
  void lookingAtAFutureDoesNotRetrieve() throws Exception {
    virtually(() -> {
      Task<Integer> task = createTask(() -> raise(failure));
      task.addDoneCallback(done -> trace.add("done"));
      waitUntil(ALL_COMPLETED, List.of(task), null);
      assertSame(task, asCompleted(List.of(task)).next());

      assertTrue(task.isDone() && !task.isCancelled());
      reported.assertIs();
      assertThat(task.toString()).contains(failure.toString());
    });

    reported.assertIs(failure);
    assertReportedOnce(failure);
  }

  @Test
  void aCancelIsNeverReported() throws Exception {
    virtually(() -> {
      started(Steps::hang).cancel();
      gather(Steps::hang, Steps::hang).cancel();
      started(() -> {
        throw new CancelledError();
      });
    });

    reported.assertIs();
  }

  @Test
  void aForgottenTaskIsReportedWhenItIsCollectedAndNotAgainAtClose() throws Exception {
    EventLoop loop = newLoop();

    assertCollected(new WeakReference<>(startedOn(loop, () -> raise(failure))));

    assertReportedOnce(failure);
    loop.close();
  }

  @Test
  void aForgottenPromiseIsReportedEvenIfItsLoopIsForgottenToo() {
    assertCollected(new WeakReference<>(failedPromise(EventLoop.create(), failure)));

    assertReportedOnce(failure);
  }

  @Test
  void aFailureReportedAtCloseIsNotReportedAgainWhenItIsCollected() {
    EventLoop loop = newLoop();
    List<Future<?>> held = new ArrayList<>(List.of(failedPromise(loop, failure)));
    loop.close();
    reported.assertIs(failure);

    assertCollected(new WeakReference<>(held.remove(0)));

    assertReportedOnce(failure);
    letTheCollectorCatchUp();
  }

  @Test
  void aRetrievedFailureIsNotReportedWhenItIsCollected() {
    List<Future<?>> held = new ArrayList<>(List.of(failedPromise(newLoop(), failure)));
    assertSame(failure, failureOf(held.get(0)));

    assertCollected(new WeakReference<>(held.remove(0)));

    letTheCollectorCatchUp();
  }

  @Test
  void aLongRunningBodyHasItsForgottenTaskReportedAtCollection() throws Exception {
    run(() -> {
      Reference<?> forgotten = new WeakReference<>(started(() -> raise(failure)));

      toThread(() -> {
        assertCollected(forgotten);
        assertReportedOnce(failure);
        return RESULT;
      });
    });
  }

  @Test
  void oneFailureThatPassedThroughSeveralTasksIsReportedOnce() throws Exception {
    virtually(() -> {
      Task<Integer> origin = createTask(failureAfter(1, failure));
      List<Task<Integer>> relays = List.of(started(origin::await), started(origin::await));
      waitUntil(ALL_COMPLETED, relays, null);
      afterTest(() -> assertThat(relays).allMatch(Task::isDone)); // Held, as run is no scope.
    });

    assertReportedOnce(failure);
  }

  @Test
  void theFailureThatRunThrowsIsNotAlsoReported() {
    assertThrowsSame(
        failure,
        () -> virtually(() -> {
          Task<Integer> origin = createTask(failureAfter(1, failure));
          Task<Integer> relay = started(origin::await);
          afterTest(() -> assertTrue(relay.isDone())); // Held, as run is no scope.
          await(origin);
        }));

    reported.assertIs();
  }

  @Test
  void aLaterFailureOfAGatherIsReportedWhenItHappens() throws Exception {
    virtually(() -> {
      assertThrowsSame(
          failure, () -> await(gather(failureAfter(1, failure), failureAfter(2, otherFailure))));
      sleep(ofSeconds(2));

      reported.assertIs(otherFailure);
    });

    assertReportedOnce(otherFailure);
  }

  @Test
  void aLaterFailureOfAGathersTaskCanStillBeRetrieved() throws Exception {
    virtually(() -> {
      Task<Integer> later = createTask(failureAfter(2, otherFailure));
      assertThrowsSame(failure, () -> await(gather(failureAfter(1, failure), later)));
      sleep(ofSeconds(2));

      assertThrowsSame(otherFailure, later::await);
    });
  }

  @Test
  void aGatherThatNobodyAwaitsReportsItsFailure() throws Exception {
    virtually(() -> {
      gather(failureAfter(1, failure));
      gatherSettled(failureAfter(1, otherFailure));
      sleep(ofSeconds(2));
    });

    assertReportedOnce(failure);
    assertReportedOnce(otherFailure);
  }

  @Test
  void gatherSettledRetrievesTheFailuresThatItLists() throws Exception {
    virtually(() -> assertEquals(
        List.of(new Outcome.Failure<>(failure), new Outcome.Success<>(1)),
        await(gatherSettled(failureAfter(2, failure), valueAfter(1, 1)))));
  }

  @Test
  void aFailureThatLosesToItsWaitersCancelIsReported() throws Exception {
    virtually(() -> {
      Promise<Integer> promise = EventLoop.current().createFuture();
      Task<Integer> waiter = started(promise::await);

      promise.fail(failure);
      cancelAndAwait(waiter);
    });

    assertReportedOnce(failure);
  }

  @Test
  void aCloseThatFailsDuringACancelIsReported() throws Exception {
    virtually(() -> cancelAndAwait(started(this::hangWithFailingClose)));

    assertReportedOnce(failure);
  }

  @Test
  void aCloseThatFailsDuringATimeoutIsSuppressedInIt() throws Exception {
    virtually(() -> assertThatThrownBy(() -> waitFor(this::hangWithFailingClose, ofSeconds(1)))
        .isInstanceOf(TimeoutException.class)
        .hasSuppressedException(failure));
  }

  @Test
  void aCloseThatFailsDuringAnInterruptOfRunIsReported() {
    Thread caller = Thread.currentThread();

    assertThrows(
        InterruptedException.class,
        () -> run(() -> {
          caller.interrupt();
          return hangWithFailingClose();
        }));

    assertReportedOnce(failure);
  }

  @Test
  void aPromiseThatFailsAfterItsRunEndedIsReported() throws Exception {
    Promise<Integer> promise = run(() -> EventLoop.current().<Integer>createFuture());

    assertTrue(promise.fail(failure));

    assertReportedOnce(failure);
  }

  private Integer hangWithFailingClose() throws Exception {
    try (AutoCloseable resource = () -> raise(failure)) {
      return hang();
    }
  }

  /** Waits for the report of a future that is collected after all that went before. */
  private void letTheCollectorCatchUp() {
    assertCollected(new WeakReference<>(failedPromise(newLoop(), otherFailure)));
    assertReportedOnce(otherFailure);
  }

  @Test
  void aShieldedCoroutinesFailureIsReportedAtOnceIfItsWaiterHasGone() throws Exception {
    virtually(() -> {
      assertThrows(
          TimeoutException.class, () -> waitFor(shield(failureAfter(2, failure)), ofSeconds(1)));
      sleep(ofSeconds(2));
      reported.assertIs(failure);
    });
    assertReportedOnce(failure);
  }

  @Test
  void aShieldedTasksIsReportedOnceNoTaskIsLeftToRetrieveIt() throws Exception {
    EventLoop loop = closeAfterTest(EventLoop.create(TimeSource.virtual()));

    Task<Object> task = loop.runUntilComplete(() -> {
      Task<Object> shielded = createTask(failureAfter(2, failure));
      assertThrows(TimeoutException.class, () -> waitFor(shield(shielded), ofSeconds(1)));
      return shielded;
    });

    assertReportedOnce(failure);
    assertSame(failure, failureOf(task)); // It was reachable all along.
  }

  private static Future<?> failedPromise(EventLoop loop, Exception error) {
    Promise<Integer> promise = loop.createFuture();
    promise.fail(error);
    return promise;
  }

  private static Runnable throwing(Error error) {
    return () -> {
      throw error;
    };
  }
}
