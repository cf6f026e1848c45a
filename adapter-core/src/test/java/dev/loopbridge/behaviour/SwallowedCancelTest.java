package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofHours;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import org.junit.jupiter.api.Test;

/** An owner's cancel comes at once, even to a task that has swallowed an earlier one. */
class SwallowedCancelTest extends CoreFixture {
  @Test
  void closeCancelsATaskThatSwallowedACancel() throws Exception {
    EventLoop loop = newLoop();
    loop.runUntilComplete(() -> cancelledOnce(createTask(this::work)));

    loop.close();

    trace.assertIs("second cancel");
  }

  @Test
  void aRaceCancelsALoserThatSwallowedACancel() throws Exception {
    virtually(() -> {
      assertEquals(1, race(cancelledOnce(createTask(this::work)), () -> 1));

      assertClockAt(0);
      trace.assertIs("second cancel");
    });
  }

  @Test
  void theEndOfABodyCancelsADaemonThatSwallowedACancel() throws Exception {
    virtually(() -> {
      scope(() -> cancelledOnce(createDaemonTask(this::work)));

      assertClockAt(0);
      trace.assertIs("second cancel");
    });
  }

  private void work() {
    assertThrows(CancelledError.class, () -> sleep(ofHours(1)));
    assertThrows(CancelledError.class, () -> sleep(ofHours(1)));
    trace.add("second cancel");
  }

  private static Task<Void> cancelledOnce(Task<Void> task) {
    turns();
    task.cancel();
    turns();
    return task;
  }
}
