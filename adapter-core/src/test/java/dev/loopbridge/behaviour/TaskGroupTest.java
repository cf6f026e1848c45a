package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.taskGroup;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.hang;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.TaskGroup;
import dev.loopbridge.TimeSource;
import dev.loopbridge.contract.Steps;
import java.io.IOException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class TaskGroupTest extends CoreFixture {
  @Test
  void theBodysValueIsReturnedOnceChildrenAndTheirAdditionsHaveEnded() throws Exception {
    virtually(() -> {
      Task<Integer> named = taskGroup(group -> {
        group.createTask(() -> {
          sleep(ofSeconds(1));
          group.createTask(valueAfter(2, 2));
        });
        return group.createTask("child", () -> 1);
      });

      assertClockAt(3);
      assertEquals("child", named.name());
      assertEquals(1, named.result());
    });
  }

  @Test
  void theFirstFailureItselfIsThrownWithChildrensThenTheBodysSuppressed() throws Exception {
    IOException ofBody = new IOException("body");

    virtually(() -> assertThrowsSame(
        failure,
        () -> runTaskGroup(group -> {
          group.createTask(failureAfter(1, failure));
          group.createTask(failingCleanUp(otherFailure));
          await(failingCleanUp(ofBody));
        })));

    assertThat(failure.getSuppressed()).containsExactly(otherFailure, ofBody);
  }

  @Test
  void aBodyThatRethrowsItsChildsFailureDoesNotListItTwice() throws Exception {
    virtually(() -> assertThrowsSame(
        failure,
        () -> runTaskGroup(group -> {
          Task<Integer> child = group.createTask(failureAfter(1, failure));
          assertThrows(CancelledError.class, child::await);
          child.result();
        })));

    assertThat(failure).hasNoSuppressedExceptions();
  }

  @Test
  void failuresThatTheFirstCannotSuppressAreReported() throws Exception {
    Exception stackless = new Stackless();

    virtually(() -> assertThrowsSame(
        stackless,
        () -> runTaskGroup(group -> {
          group.createTask(failureAfter(1, stackless));
          group.createTask(failingCleanUp(otherFailure));
        })));

    assertReportedOnce(otherFailure);
  }

  @Test
  void aChildsErrorWaitsForItsSiblingsLikeAnyFailure() throws Exception {
    LinkageError error = new LinkageError();

    virtually(() -> {
      assertThrowsSame(
          error,
          () -> runTaskGroup(group -> {
            group.createTask(slowCleanUp("sibling"));
            group.createTask(() -> {
              throw error;
            });
          }));

      trace.assertIs("sibling");
    });
  }

  @Test
  void theCallerGoesOnUncancelledAfterCatchingTheFailure() throws Exception {
    virtually(() -> {
      assertThrowsSame(failure, () -> runTaskGroup(this::failInAChildAndHang));

      sleep(ofSeconds(1));
      assertThrows(TimeoutException.class, () -> waitFor(Steps::hang, ofSeconds(1)));
    });
  }

  @Test
  void aCancelFromAnotherThreadWaitsForTheChildren() throws Exception {
    EventLoop loop = newLoop();
    Task<Task<Integer>> parent =
        startedOn(loop, () -> taskGroup(group -> group.createTask(() -> hangThenTrace("child"))));

    parent.cancel();

    assertThrows(CancelledError.class, () -> loop.runUntilComplete(parent));
    trace.assertIs("child");
  }

  @Test
  void closingTheLoopCancelsEachChildOnce() throws Exception {
    EventLoop loop = newLoop();
    startedOn(
        loop,
        () -> taskGroup(group -> {
          group.createTask(() -> hangThenTrace("child"));
          return hangThenTrace("body");
        }));

    loop.close();

    assertThat(trace.entries()).containsExactlyInAnyOrder("child", "body");
  }

  @Test
  void aGroupWorksInTheCleanUpOfAClosingLoop() throws Exception {
    EventLoop loop = closeAfterTest(EventLoop.create(TimeSource.virtual()));
    startedOn(loop, () -> {
      assertThrows(CancelledError.class, Steps::hang);
      runTaskGroup(group -> group.createTask(() -> traceLater("child")));
      assertThrowsSame(failure, () -> runTaskGroup(this::failInAChildAndHang));
      trace.add("caught");
      return RESULT;
    });

    loop.close();

    trace.assertIs("child", "caught");
  }

  @Test
  void aGroupThatIsShuttingDownRefusesNewTasks() throws Exception {
    virtually(() -> assertThrowsSame(
        failure,
        () -> runTaskGroup(group -> {
          assertThrows(CancelledError.class, () -> failInAChildAndHang(group));
          assertThrows(IllegalStateException.class, () -> group.createTask(() -> 1));
        })));

    assertThat(failure).hasNoSuppressedExceptions();
  }

  private void failInAChildAndHang(TaskGroup group) throws Exception {
    group.createTask(failureAfter(1, failure));
    hang();
  }

  private static final class Stackless extends Exception {
    private static final long serialVersionUID = 1L;

    Stackless() {
      super("stackless", null, false, false);
    }
  }
}
