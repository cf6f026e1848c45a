package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.currentTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raiseLater;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import dev.loopbridge.TimeSource;
import dev.loopbridge.contract.Steps;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

class RunTest extends CoreFixture {
  @Test
  void runReturnsTheValueOrThrowsTheFailureItself() throws Exception {
    assertEquals(RESULT, run(() -> RESULT));
    assertThrowsSame(failure, () -> run(() -> raiseLater(failure)));
  }

  @Test
  void leftoversAreCancelledAndAwaitedShieldedOnesToo() throws Exception {
    virtually(() -> {
      createTask(slowCleanUp("task"));
      shield(slowCleanUp("shielded"));
      EventLoop.current().createTask(slowCleanUp("unowned"));
      turns();
    });

    trace.assertIs("task", "shielded", "unowned");
  }

  @Test
  void leftoversAreAwaitedBeforeAFailureIsThrown() {
    assertThrowsSame(
        failure,
        () -> virtually(() -> {
          started(slowCleanUp("cleaned up"));
          throw failure;
        }));

    trace.assertIs("cleaned up");
  }

  @Test
  void aTaskThatALeftoverStartsAndForgetsIsCancelledToo() throws Exception {
    virtually(() -> started(() -> {
      try {
        return hang();
      } finally {
        started(slowCleanUp("straggler"));
      }
    }));

    trace.assertIs("straggler");
  }

  @Test
  void aLeftoversFailureIsReportedBeforeRunReturnsItsValue() throws Exception {
    Integer value = run(() -> {
      started(failingCleanUp(failure));
      return RESULT;
    });

    assertEquals(RESULT, value);
    reported.assertIs(failure);
    assertReportedOnce(failure);
  }

  @Test
  void theLoopIsClosedAfterwardsAndItsTimersAreDropped() throws Exception {
    EventLoop loop = run(TimeSource.virtual(), () -> {
      EventLoop.current().callLater(ofHours(1), () -> trace.add("rang"));
      return EventLoop.current();
    });

    assertThrows(RejectedExecutionException.class, () -> loop.createTask(() -> RESULT));
    trace.assertIs();
  }

  @Test
  void anInterruptCancelsTheBodyAndIsThrownAfterAllCleanUp() {
    Thread caller = Thread.currentThread();

    assertThrows(
        InterruptedException.class,
        () -> run(() -> {
          started(() -> hangThenTrace("leftover"));
          caller.interrupt();
          return hangThenTrace("body");
        }));

    trace.assertIs("body", "leftover");
    assertFalse(Thread.interrupted());
  }

  @Test
  void aSecondInterruptDoesNotCutOffTheCleanUp() {
    Thread caller = Thread.currentThread();

    assertThrows(
        InterruptedException.class,
        () -> run(() -> {
          caller.interrupt();
          try {
            return hang();
          } finally {
            caller.interrupt();
            traceLater("cleaned up");
          }
        }));

    trace.assertIs("cleaned up");
  }

  @Test
  void aBodyThatSurvivesTheInterruptReturnsAndLeavesTheFlagSet() throws Exception {
    Thread caller = Thread.currentThread();

    String value = run(() -> {
      caller.interrupt();
      assertThrows(CancelledError.class, Steps::hang);
      return "saved";
    });

    assertTrue(Thread.interrupted());
    assertEquals("saved", value);
  }

  @Test
  void aFailureDuringTheInterruptsCleanUpIsThrownAndLeavesTheFlagSet() {
    Thread caller = Thread.currentThread();

    assertThrowsSame(
        failure,
        () -> run(() -> {
          caller.interrupt();
          return await(failingCleanUp(failure));
        }));

    assertTrue(Thread.interrupted());
  }

  @Test
  void aCallerThatWasAlreadyInterruptedDoesNotHang() {
    Thread.currentThread().interrupt();

    assertThrows(InterruptedException.class, () -> run(() -> hang()));
  }

  @Test
  void closingTheLoopCancelsTheBody() {
    assertThrows(
        CancelledError.class,
        () -> run(() -> {
          EventLoop.current().close();
          return hangThenTrace("cleaned up");
        }));

    trace.assertIs("cleaned up");
  }

  @Test
  void aCancelThatLeavesRunShowsTheCallersStack() {
    assertThatThrownBy(() -> run(() -> {
          currentTask().cancel();
          return hang();
        }))
        .isInstanceOf(CancelledError.class)
        .hasStackTraceContaining("RunTest.aCancelThatLeavesRunShowsTheCallersStack(");
  }

  @Test
  void runInsideToThreadHasALoopOfItsOwn() throws Exception {
    run(() -> assertNotSame(EventLoop.current(), toThread(() -> run(() -> EventLoop.current()))));
  }
}
