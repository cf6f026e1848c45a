package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.taskGroup;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.onAnotherThread;
import static dev.loopbridge.contract.Steps.raiseLater;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Task;
import dev.loopbridge.TaskGroup;
import org.junit.jupiter.api.Test;

/** A group's {@code cancel} and its daemons. */
class TaskGroupEndingTest extends CoreFixture {
  @Test
  void aCancelledGroupWaitsForItsChildrenAndReturnsTheBodysValue() throws Exception {
    virtually(() -> {
      int value = taskGroup(group -> {
        group.createTask(slowCleanUp("cleaned up"));
        group.createTask(group::cancel);
        return await(valueAfter(0, 7));
      });

      assertEquals(7, value);
      trace.assertIs("cleaned up");
    });
  }

  @Test
  void aChildAddedToACancelledGroupNeverStarts() throws Exception {
    virtually(() -> {
      Task<?> late = taskGroup(group -> {
        group.cancel();
        return group.createTask(() -> trace.add("started"));
      });

      assertTrue(late.isCancelled());
    });

    trace.assertIs();
  }

  @Test
  void aFailedCleanUpFailsACancelledGroupAndCutsNoOtherShort() throws Exception {
    virtually(() -> {
      assertThrowsSame(
          failure,
          () -> runTaskGroup(group -> {
            group.createTask(slowCleanUp("cleaned up"));
            group.createTask(failingCleanUp(failure));
            turns();
            group.cancel();
            hang();
          }));

      trace.assertIs("cleaned up");
    });
  }

  @Test
  void anyThreadMayCancelAGroupAndOneThatHasEndedIgnoresIt() throws Exception {
    virtually(() -> {
      TaskGroup ended = taskGroup(group -> {
        group.createTask(() -> hang());
        onAnotherThread(group::cancel);
        return group;
      });

      ended.cancel();
      assertEquals(7, await(valueAfter(1, 7)));
    });
  }

  @Test
  void aGroupsDaemonLastsUntilTheBodyAndTheOtherChildrenHaveEnded() throws Exception {
    virtually(() -> {
      runTaskGroup(group -> {
        group.createDaemonTask(slowCleanUp("first")::await);
        group.createTask(valueAfter(5, 5));
      });
      assertClockAt(6);

      runTaskGroup(group -> {
        group.createDaemonTask(slowCleanUp("second")::await);
        group.createTask(valueAfter(1, 1));
        sleep(ofSeconds(3));
      });
      assertClockAt(10);
    });

    trace.assertIs("first", "second");
  }

  @Test
  void aGroupsDaemonOutlastsTheBodyOfTheScopeAroundIt() throws Exception {
    virtually(() -> {
      scope(() -> {
        createTask(() -> runTaskGroup(group -> {
          group.createDaemonTask(slowCleanUp("daemon")::await);
          sleep(ofSeconds(5));
        }));
        sleep(ofSeconds(1));
      });

      assertClockAt(6);
    });
  }

  @Test
  void aDaemonsFailureFailsItsGroup() throws Exception {
    virtually(() -> assertThrowsSame(
        failure,
        () -> runTaskGroup(group -> {
          group.createDaemonTask(() -> raiseLater(failure));
          hang();
        })));
  }

  @Test
  void aDaemonThatADaemonStartsInItsCleanUpIsEndedToo() throws Exception {
    virtually(() -> runTaskGroup(group -> {
      group.createDaemonTask(() -> {
        assertThrows(CancelledError.class, () -> hang());
        group.createDaemonTask(() -> hangThenTrace("second"));
        turns();
      });
      turns();
    }));

    trace.assertIs("second");
  }
}
