package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.raiseLater;
import static dev.loopbridge.contract.Steps.startThread;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Promise;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Steps;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.logging.Level;
import org.junit.jupiter.api.Test;

class CompletionStageTest extends CoreFixture {
  @Test
  void awaitReturnsAValueFromAnotherThread() throws Exception {
    CompletableFuture<Integer> stage = new CompletableFuture<>();

    run(() -> {
      EventLoop.current().callSoon(() -> startThread(() -> stage.complete(1)));
      assertEquals(1, await(stage));
    });
  }

  @Test
  void aStageThatIsDoneDoesNotSuspend() throws Exception {
    run(() -> {
      traceOnceSuspended("suspended");
      assertNull(await(CompletableFuture.completedStage(null)));
      trace.assertIs();
    });
  }

  @Test
  void aFailureIsUnwrappedHoweverManyStagesItPassed() throws Exception {
    CompletableFuture<Integer> failed = CompletableFuture.failedFuture(failure);

    run(() -> {
      assertThrowsSame(failure, () -> await(failed));
      assertThrowsSame(failure, () -> await(failed.thenApply(i -> i).thenApply(i -> i)));
      assertThrowsSame(failure, () -> await(failed.minimalCompletionStage()));
    });
  }

  @Test
  void cancellingTheWaiterCancelsTheStage() throws Exception {
    CompletableFuture<Integer> stage = new CompletableFuture<>();

    run(() -> cancelAndAwait(started(() -> await(stage))));

    assertTrue(stage.isCancelled());
  }

  @Test
  void theLateFailureOfAStageThatCannotBeCancelledIsOnlyLoggedAtDebug() throws Exception {
    LibraryLog debug = closeAfterTest(LibraryLog.at(Level.FINE));
    CompletableFuture<Integer> stage = new CompletableFuture<>() {
      @Override
      public CompletableFuture<Integer> toCompletableFuture() {
        throw new UnsupportedOperationException();
      }
    };
    run(() -> cancelAndAwait(started(() -> await(stage))));

    assertTrue(stage.completeExceptionally(failure));

    debug.blockUntilLogged(failure);
  }

  @Test
  void aStageThatSomebodyElseCancelledIsAnOrdinaryFailure() throws Exception {
    CompletableFuture<Integer> stage = new CompletableFuture<>();

    run(() -> {
      Task<Integer> waiter = started(() -> await(stage));
      stage.cancel(false);

      assertThrows(CancellationException.class, waiter::await);
      assertFalse(waiter.isCancelled());
    });
  }

  @Test
  void aCancelThatTiesWithTheValueIsNotLost() throws Exception {
    CompletableFuture<Integer> stage = new CompletableFuture<>();

    run(() -> {
      Task<Integer> waiter = started(() -> await(stage));
      stage.complete(1);

      cancelAndAwait(waiter);
    });
  }

  @Test
  void toCompletableFutureEndsAsTheTaskDoes() throws Exception {
    EventLoop loop = newLoop();

    CompletableFuture<Integer> value = loop.createTask(() -> traceLater("")).toCompletableFuture();
    CompletableFuture<Integer> failed =
        loop.createTask(() -> raiseLater(failure)).toCompletableFuture();

    assertEquals(RESULT, value.get());
    assertSame(failure, assertThrows(ExecutionException.class, failed::get).getCause());
  }

  @Test
  void aCancelLeavesTheLibraryAsACancellationException() throws Exception {
    Task<Integer> task = startedOn(newLoop(), Steps::hang);
    CompletableFuture<Integer> stage = task.toCompletableFuture();

    task.cancel();

    assertThrows(CancellationException.class, stage::get);
    assertTrue(task.toCompletableFuture().isCancelled());
  }

  @Test
  void theCancelOfAGathersOperandLeavesAsACancellationException() throws Exception {
    run(() -> {
      Task<Integer> operand = started(Steps::hang);
      CompletableFuture<List<Integer>> stage = gather(operand).toCompletableFuture();

      operand.cancel();

      assertThrows(CancellationException.class, () -> await(stage));
    });
  }

  @Test
  void cancellingTheCompletableFutureCancelsTheTask() throws Exception {
    Task<Integer> task = startedOn(newLoop(), () -> hangThenTrace("cleaned up"));

    assertTrue(task.toCompletableFuture().cancel(true));

    assertFinalTrace("cleaned up");
    assertTrue(task.isCancelled());
  }

  @Test
  void aFailureThatComesTooLateForTheCompletableFutureIsReported() throws Exception {
    EventLoop loop = newLoop();
    Promise<Integer> promise = loop.createFuture();
    promise.toCompletableFuture().complete(0);

    assertTrue(promise.fail(failure));
    loop.close();

    assertReportedOnce(failure);
  }

  @Test
  void aRoundTripKeepsTheFailureAndCarriesACancel() throws Exception {
    virtually(() -> {
      assertThrowsSame(
          failure, () -> await(createTask(failureAfter(1, failure)).toCompletableFuture()));

      Task<Integer> inner = started(Steps::hang);
      cancelAndAwait(started(() -> await(inner.toCompletableFuture())));
      assertThrows(CancelledError.class, inner::await);
    });
  }
}
