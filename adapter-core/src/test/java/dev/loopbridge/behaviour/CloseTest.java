package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.startThread;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Promise;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.Steps;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class CloseTest extends CoreFixture {
  private EventLoop loop;

  @BeforeEach
  void createLoop() {
    loop = newLoop();
  }

  @Test
  void closeCancelsEveryTaskAndWaitsForTheCleanUp() throws Exception {
    Task<Integer> parent = startedOn(loop, () -> {
      createTask(() -> hangThenTrace("child"));
      assertThrows(CancelledError.class, () -> sleep(ofHours(1)));
      traceLater("parent");
      throw new CancelledError();
    });

    loop.close();

    assertThat(trace.entries()).containsExactlyInAnyOrder("parent", "child");
    assertTrue(parent.isCancelled());
  }

  @Test
  void shieldedWorkDoesNotOutliveItsLoop() throws Exception {
    startedOn(loop, () -> await(shield(() -> hangThenTrace("shielded"))));

    loop.close();

    trace.assertIs("shielded");
  }

  @Test
  void closeCancelsPendingPromisesAndRunsTheirCallbacks() throws Exception {
    Promise<Integer> pending = loop.createFuture();
    pending.addDoneCallback(done -> trace.add("cancelled: " + done.isCancelled()));
    Promise<Integer> settled = loop.createFuture();
    settled.complete(1);

    loop.close();

    trace.assertIs("cancelled: true");
    assertFalse(pending.complete(2));
    assertEquals(1, settled.result());
  }

  @Test
  void callbacksThatWereQueuedStillRunAndTimersAreDropped() {
    loop.callLater(ofHours(1), () -> trace.add("timer"));
    loop.callSoon(() -> trace.add("queued"));

    loop.close();

    trace.assertIs("queued");
  }

  @Test
  void aClosedLoopRefusesNewWork() {
    loop.close();

    assertThat(newWork()).allSatisfy(call -> assertThrows(RejectedExecutionException.class, call));
    trace.assertIs();
  }

  @Test
  void aClosingLoopRefusesNewWorkFromOutside() throws Exception {
    Gate cleanUp = startClosing();

    assertThat(newWork()).allSatisfy(call -> assertThrows(RejectedExecutionException.class, call));

    cleanUp.open();
    assertFinalTrace("cleaned up", "first close returned");
  }

  @Test
  void aCleanUpMayUseTimersTasksAndCombinators() throws Exception {
    startedOn(loop, () -> {
      try {
        return hang();
      } finally {
        sleep(ofMillis(1));
        trace.add(await(createTask(() -> "task")));
        trace.add(zip(() -> "z", () -> "ip", String::concat));
        trace.add(toThread(() -> "toThread"));
        assertThrows(TimeoutException.class, () -> withTimeout(ofMillis(1), Steps::hang));
      }
    });

    loop.close();

    trace.assertIs("task", "zip", "toThread");
  }

  @Test
  void aCleanUpMayAwaitAPromiseThatItMakes() throws Exception {
    startedOn(loop, () -> {
      try {
        return hang();
      } finally {
        Promise<String> closed = loop.createFuture();
        loop.callLater(ofMillis(1), () -> closed.complete("cleaned up"));
        trace.add(await(closed));
      }
    });

    loop.callSoon(loop::close);

    assertFinalTrace("cleaned up");
  }

  @Test
  void whatACleanUpLeavesRunningIsCancelledToo() throws Exception {
    startedOn(loop, () -> {
      try {
        return hang();
      } finally {
        started(() -> hangThenTrace("straggler"));
      }
    });

    loop.close();

    trace.assertIs("straggler");
  }

  @Test
  void closeDoesNotCutOffAnUncancellableCleanUp() throws Exception {
    Gate cleanUp = new Gate();
    Task<Integer> task = startedOn(loop, () -> hangThenWaitAt(cleanUp));
    task.cancel();
    cleanUp.blockUntilReached();

    loop.callSoon(() -> {
      loop.close();
      loop.callSoon(cleanUp::open);
    });

    assertFinalTrace("cleaned up");
  }

  @Test
  void aSecondCloseAlsoWaitsAndCancelsNothingAgain() throws Exception {
    Gate cleanUp = startClosing();
    Thread caller = Thread.currentThread();
    startThread(() -> {
      eventually(() -> caller.getState() != Thread.State.RUNNABLE, () -> "close() never waited.");
      cleanUp.open();
    });

    loop.close();

    assertThat(trace.entries()).startsWith("cleaned up");
    assertFinalTrace("cleaned up", "first close returned");
  }

  @Test
  void aTaskThatClosesItsOwnLoopRunsOnToItsNextSuspension() {
    loop.createTask(() -> {
      loop.close();
      trace.add("close returned");
      return hangThenTrace("cleaned up");
    });

    assertFinalTrace("close returned", "cleaned up");
  }

  @Test
  void aCallbackThatClosesItsOwnLoopDoesNotWait() throws Exception {
    startedOn(loop, () -> hangThenTrace("cleaned up"));

    loop.callSoon(() -> {
      loop.close();
      trace.add("close returned");
    });

    assertFinalTrace("close returned", "cleaned up");
  }

  @Test
  void aTaskThatHadNotStartedNeverDoes() throws Exception {
    Task<Void> unstarted = CompletableFuture.supplyAsync(
            () -> {
              Task<Void> task = loop.createTask(() -> trace.add("started"));
              loop.close();
              return task;
            },
            loop)
        .get();

    loop.close();

    assertTrue(unstarted.isCancelled());
    trace.assertIs();
  }

  @Test
  void blockingWorkMayCloseTheLoopThatStartedIt() {
    loop.createTask(() -> toThread(() -> {
      loop.close();
      trace.add("close returned");
      return RESULT;
    }));

    assertFinalTrace("close returned");
  }

  @Test
  void anInterruptedCloseStillWaitsAndKeepsTheInterrupt() throws Exception {
    startedOn(loop, () -> hangThenTrace("cleaned up"));
    Thread.currentThread().interrupt();

    loop.close();

    assertTrue(Thread.interrupted());
    trace.assertIs("cleaned up");
  }

  @Test
  void closeReleasesAThreadInRunUntilComplete() {
    assertThrows(
        CancelledError.class,
        () -> loop.runUntilComplete(() -> {
          startThread(loop::close);
          return hang();
        }));
  }

  @Test
  void closeReleasesATaskOfAnotherLoopThatAwaitsItsPromise() throws Exception {
    Promise<Integer> promise = loop.createFuture();
    EventLoop other = newLoop();
    Task<Integer> waiter = startedOn(other, promise::await);

    loop.close();

    assertThrows(CancelledError.class, () -> other.runUntilComplete(waiter));
  }

  @Test
  void aCleanUpsFailureIsReportedBeforeCloseReturns() throws Exception {
    startedOn(loop, failingCleanUp(failure));

    loop.close();

    reported.assertIs(failure);
    assertReportedOnce(failure);
  }

  @Test
  void theFuturesOfAClosedLoopStayUsable() throws Exception {
    Task<Integer> task = startedOn(loop, () -> RESULT);
    loop.close();

    task.addDoneCallback(done -> trace.add("called back"));

    assertEquals(RESULT, run(() -> await(task)));
    trace.assertBecomes("called back");
  }

  private List<Executable> newWork() {
    Runnable work = () -> trace.add("ran");
    return List.of(
        () -> loop.callSoon(work),
        () -> loop.execute(work),
        () -> loop.callLater(Duration.ZERO, work),
        () -> loop.callAt(loop.time(), work),
        () -> loop.createFuture(),
        () -> loop.createTask(() -> work.run()),
        () -> loop.runUntilComplete(() -> traceLater("ran")));
  }

  /** Has another thread close the loop, which cannot finish until the returned gate is opened. */
  private Gate startClosing() throws Exception {
    Gate cleanUp = new Gate();
    startedOn(loop, () -> hangThenWaitAt(cleanUp));
    startThread(() -> {
      loop.close();
      trace.add("first close returned");
    });
    cleanUp.blockUntilReached();
    return cleanUp;
  }

  private Integer hangThenWaitAt(Gate cleanUp) throws Exception {
    try {
      return hang();
    } finally {
      uncancellable(cleanUp::suspend);
      trace.add("cleaned up");
    }
  }
}
