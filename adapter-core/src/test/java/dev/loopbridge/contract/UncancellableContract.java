package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.raiseLater;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.Async;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Future;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.FutureForm;
import org.junit.jupiter.api.Test;

/** {@code uncancellable} keeps each cancel from outside waiting until it has ended. */
abstract class UncancellableContract extends TimedFixture {
  UncancellableContract(Bridge bridge) {
    super(bridge);
  }

  @Test
  void uncancellableRunsInItsCallersTaskAndPassesItsOutcomeOn() {
    inSubscription(() -> {
      assertSame(Async.currentTask(), uncancellable(Async::currentTask));
      assertThrowsSame(failure, () -> uncancellable(() -> raiseLater(failure)));
    });
  }

  @OnEach
  void aDisposeComesAtTheFirstAwaitAfterAnUncancellableAwait(AwaitForm form) {
    Source source = answerAfter(3);
    disposeAt(1, () -> {
      assertEquals(carried(form, 1), uncancellable(() -> form.await(source)));
      note("answered");
      work("next", 1);
    });
    assertFinalTrace("answered at 3", "next cancelled at 3");
  }

  @OnEach
  void aDisposeDoesNotReachTheWorkOfAnUncancellableBlock(FutureForm form) {
    disposeAt(
        1,
        () -> uncancellable(() -> {
          Future<?> answer = form.start(answerAfter(2));
          Task<Integer> task = createTask(() -> await(createTask(() -> work("task", 3))));
          scope(() -> work("scope", 4));
          await(gather(answer, task));
          note("done");
        }));
    assertFinalTrace("task finished at 3", "scope finished at 4", "done at 4");
  }

  @OnEach
  void noConstructCancelsAnUncancellableBlockOrItsWork(Canceller canceller) {
    play(() -> canceller.run(
        () -> {
          uncancellable(() -> {
            Future<?> answer = first(FutureForm.class).start(answerAfter(2));
            await(createTask(() -> work("task", 3)));
            await(answer);
          });
          return work("next", 1);
        },
        failure));
    assertFinalTrace("task finished at 3", "next cancelled at 3", "onComplete");
  }

  @Test
  void aCancelThatWasAlreadyDueWaitsForAnUncancellableBlock() {
    play(() -> {
      Task<Integer> task = createTask(() -> {
        Async.currentTask().cancel();
        uncancellable(() -> work("protected", 2));
        return work("next", 1);
      });
      assertThrows(CancelledError.class, task::await);
    });
    assertFinalTrace("protected finished at 2", "next cancelled at 2", "onComplete");
  }

  @Test
  void aDisposeThatWasAlreadyDueWaitsForAnUncancellableBlock() {
    Gate busy = new Gate();
    Probe probe = play(() -> {
      uncancellable(() -> toThread(() -> RESULT));
      busy.block();
      uncancellable(() -> await(createTask(() -> work("protected", 2))));
      work("next", 1);
    });
    busy.blockUntilReached();
    probe.cancel();
    busy.open();

    assertFinalTrace("protected finished at 2", "next cancelled at 2");
  }

  @Test
  void theTenSecondsOfACancelledTaskStandStillInAnUncancellableBlock() {
    disposeAt(
        1,
        () -> hangThen(() -> {
          sleep(ofSeconds(4));
          uncancellable(() -> work("protected", 60));
          work("rest", 60);
        }));
    assertFinalTrace("protected finished at 65", "rest cancelled at 71");
  }

  @OnEach
  void constructsInsideAnUncancellableCleanUpCancelAsEver(Canceller canceller) {
    disposeAt(
        1,
        () -> hangThen(() -> uncancellable(() -> {
          canceller.run(() -> work("inner", 60), failure);
          work("rest", 1);
        })));
    assertFinalTrace("inner cancelled at 2", "rest finished at 3");
  }

  @OnEach
  void constructsInsideAnUncancellableBlockCancelAsEverWhileADisposeWaits(Canceller canceller) {
    disposeAt(1, () -> {
      uncancellable(() -> {
        sleep(ofSeconds(2));
        canceller.run(() -> work("inner", 60), failure);
        work("rest", 1);
      });
      work("next", 1);
    });
    assertFinalTrace("inner cancelled at 3", "rest finished at 4", "next cancelled at 4");
  }

  @OnEach
  void aProtectedCleanUpOfFourSecondsOutlastsADispose(Canceller canceller) {
    cancelAndThenDispose(canceller, () -> hangThen(() -> uncancellable(() -> work("clean-up", 4))));
    assertFinalTrace("clean-up finished at 5");
  }

  @Test
  void aDisposeReachesWhatAnUncancellableBlockLeavesRunningOnceItEnds() {
    disposeAt(
        1,
        () -> uncancellable(() -> {
          createTask(() -> work("leftover", 60));
          sleep(ofSeconds(2));
        }));
    assertFinalTrace("leftover cancelled at 2");
  }
}
