package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raise;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import dev.loopbridge.Async;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Coroutine;
import dev.loopbridge.Future;
import dev.loopbridge.TimeSource;
import dev.loopbridge.contract.Form.FutureForm;
import dev.loopbridge.contract.Form.IteratorForm;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code scope} owns its work, and a block that is cancelled takes its work with it. */
abstract class ScopeContract extends TimedFixture {
  ScopeContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach
  void aScopeEndsItsDaemonsAndWaitsForItsOtherWork(FutureForm form) {
    play(() -> {
      createDaemonTask(() -> work("outer daemon", 60));
      Integer result = scope(() -> {
        createDaemonTask(() -> work("daemon", 60));
        createTask(() -> work("task", 2));
        form.start(answerAfter(3));
        sleep(ofSeconds(1));
        return RESULT;
      });
      note("returned " + result);
    });
    assertFinalTrace(
        "daemon cancelled at 1",
        "task finished at 2",
        "returned 42 at 3",
        "outer daemon cancelled at 3",
        "onComplete");
  }

  @Test
  void aScopeThrowsAFailureThatNobodyReadAndCancelsTheRest() {
    play(() -> assertThrowsSame(
        failure,
        () -> scope(() -> {
          createTask(() -> failAfter(1, failure));
          createTask(() -> work("sibling", 60));
        })));
    assertFinalTrace("sibling cancelled at 1", "onComplete");
  }

  @Test
  void aScopeDoesNotThrowAFailureThatWasRead() {
    inSubscription(() ->
        scope(() -> assertThrowsSame(failure, createTask(() -> raise(failure))::await)));
  }

  @Test
  void aFailedScopeWaitsForTheCleanUpOfItsWork() {
    play(() -> {
      assertThrowsSame(
          failure,
          () -> scope(() -> {
            createTask(() -> hangThen(() -> work("clean-up", 2)));
            return failAfter(1, failure);
          }));
      note("thrown");
    });
    assertFinalTrace("clean-up finished at 3", "thrown at 3", "onComplete");
  }

  @OnEach
  void aCancelledScopeCancelsItsTasksAndWaitsForThem(Canceller canceller) {
    play(() -> {
      canceller.run(
          () -> scope(() -> {
            createTask(() -> hangThen(() -> work("clean-up", 2)));
            return hang();
          }),
          failure);
      note("left");
    });
    assertFinalTrace("clean-up finished at 3", "left at 3", "onComplete");
  }

  @OnEach
  void aTimeoutAroundTwoFuturesThatNeverEndGivesTheFallbackOnTime(FutureForm form) {
    play(() -> {
      try {
        withTimeout(ofSeconds(5), () -> {
          Future<?> x = form.start(Source.manual());
          Future<?> y = form.start(Source.manual());
          return await(x) + "" + await(y);
        });
      } catch (TimeoutException late) {
        note("fallback");
      }
    });
    assertFinalTrace("fallback at 5", "onComplete");
  }

  @OnEach(crossed = false)
  void aCancelledBlockCancelsTheSourcesThatItBeganAndNoOthers(
      Canceller canceller, FutureForm future, IteratorForm iterator) {
    play(() -> {
      Future<?> earlier = future.start(answerAfter(2));
      canceller.run(
          () -> {
            future.start(silent("source"));
            AsyncIterator<Integer> items = iterator.open(silent("source"), ledger);
            await(createTask(() -> items.hasNext()));
            return RESULT;
          },
          failure);
      await(earlier);
      note("answered");
    });
    assertFinalTrace(
        "source cancelled at 1", "source cancelled at 1", "answered at 2", "onComplete");
  }

  @OnEach
  void theTasksOfACancelledBlockEndWithARaceOrZipAndOtherwiseWithTheBody(Canceller canceller) {
    play(() -> {
      canceller.run(() -> startAndHang(() -> work("task", 60)), failure);
      sleep(ofSeconds(4));
    });
    assertFinalTrace("task cancelled at " + (canceller.ownsTasks() ? 1 : 5), "onComplete");
  }

  @Test
  void anAbandonedTaskIsCancelledWhenTheBodyOfItsScopeEnds() {
    play(() -> {
      scope(() -> {
        Canceller.TIMEOUT.run(() -> startAndHang(() -> work("task", 60)), failure);
        sleep(ofSeconds(1));
      });
      work("body", 1);
    });
    assertFinalTrace("task cancelled at 2", "body finished at 3", "onComplete");
  }

  @ParameterizedTest
  @EnumSource(names = {"TIMEOUT", "TIMEOUT_OF_A_TASK", "GROUP_BODY", "GROUP_CHILD"})
  void anUnreadFailureOfAnAbandonedTaskIsOnlyReported(Canceller canceller) {
    play(() -> canceller.run(() -> startAndHang(() -> raise(otherFailure)), failure));

    assertFinalTrace("onComplete");
    assertReportedOnce(otherFailure);
  }

  @Test
  void theLaterFailureOfAnAbandonedTaskIsOnlyReported() {
    play(() -> {
      Canceller.GROUP_BODY.run(() -> startAndHang(() -> failAfter(2, otherFailure)), failure);
      sleep(ofSeconds(5));
    });

    assertFinalTrace("onComplete");
    assertReportedOnce(otherFailure);
  }

  @Test
  void underRunAnAbandonedTaskIsAnOrdinaryLeftover() throws Exception {
    Async.run(TimeSource.virtual(), () -> {
      Canceller.TIMEOUT.run(() -> startAndHang(() -> hangThenTrace("cancelled")), failure);
      sleep(ofHours(1));
      trace.add("main ends");
    });
    trace.assertIs("main ends", "cancelled");
  }

  private Integer startAndHang(Coroutine<Integer> task) throws Exception {
    createTask(task);
    return hang();
  }
}
