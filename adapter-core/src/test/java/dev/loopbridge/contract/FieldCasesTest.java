package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Promise;
import dev.loopbridge.Task;
import dev.loopbridge.TaskGroup;
import dev.loopbridge.TimeSource;
import dev.loopbridge.sync.AsyncLock;
import dev.loopbridge.sync.AsyncQueue;
import dev.loopbridge.sync.AsyncSemaphore;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Faults that users of other coroutine libraries have met, and that need no bridge to show. */
class FieldCasesTest extends Fixture {
  @Test
  void aCancelInTheTurnInWhichWaitForsOperandCompletesIsNotLost() throws Exception {
    onVirtualTime(() -> {
      Promise<Integer> operand = EventLoop.current().createFuture();
      Task<Integer> waiter = createTask(() -> waitFor(operand, ofHours(1)));
      turns();

      operand.complete(RESULT);
      waiter.cancel();

      assertThrows(CancelledError.class, waiter::await);
    });
  }

  @Test
  void waitForReturnsTheConnectionOfATaskThatCaughtItsCancel() throws Exception {
    Coroutine<String> connect = () -> {
      assertThrows(CancelledError.class, Steps::hang);
      return "connection";
    };

    onVirtualTime(() -> assertEquals("connection", waitFor(createTask(connect), ofHours(1))));
  }

  @Test
  void waitForThrowsTheTimeoutOnlyAfterTheCleanUp() throws Exception {
    onVirtualTime(() -> {
      Task<Integer> slow = createTask(this::hangThenCloseSlowly);
      assertThrows(TimeoutException.class, () -> waitFor(slow, ofHours(1)));
      trace.assertIs("closed");
    });
  }

  @Test
  void aSlowCloseInFinallyFinishesAfterACancel() throws Exception {
    onVirtualTime(() -> {
      Task<Integer> task = createTask(this::hangThenCloseSlowly);
      turns();
      task.cancel();
      assertThrows(CancelledError.class, task::await);
      trace.assertIs("closed");
    });
  }

  @Test
  void anOuterGroupStillCancelsItsBodyAfterAnInnerFailureWasCaught() throws Exception {
    TaskGroup.VoidBody inner = group -> {
      group.createTask(() -> failAfterAnHour(otherFailure));
      hang();
    };
    TaskGroup.VoidBody outer = group -> {
      group.createTask(() -> failAfterAnHour(failure));
      assertThrowsSame(otherFailure, () -> runTaskGroup(inner));
      trace.add("caught the inner failure");
      sleep(ofHours(1));
      trace.add("slept on");
    };

    onVirtualTime(() -> assertThrowsSame(failure, () -> runTaskGroup(outer)));

    trace.assertIs("caught the inner failure");
  }

  @Test
  void twoChildrenThatFailInOneTurnGiveOneFailureWithTheOtherSuppressed() throws Exception {
    assertGroupThrowsTheFirstOf(failure, otherFailure);

    assertEquals(List.of(otherFailure), List.of(failure.getSuppressed()));
  }

  @Test
  void twoChildrenMayFailWithTheSameException() throws Exception {
    assertGroupThrowsTheFirstOf(failure, failure);

    assertEquals(List.of(), List.of(failure.getSuppressed()));
  }

  private static void assertGroupThrowsTheFirstOf(Exception first, Exception second)
      throws Exception {
    TaskGroup.VoidBody body = group -> {
      group.createTask(() -> raise(first));
      group.createTask(() -> raise(second));
    };
    onVirtualTime(() -> assertThrowsSame(first, () -> runTaskGroup(body)));
  }

  @Test
  void aPermitPassesOnWhenItsWaiterIsCancelledBeforeItRuns() throws Exception {
    AsyncSemaphore semaphore = new AsyncSemaphore(1);
    onVirtualTime(() -> assertPassesOn(semaphore::acquire, semaphore.acquire()));
  }

  @Test
  void aLockPassesOnWhenItsWaiterIsCancelledBeforeItRuns() throws Exception {
    AsyncLock lock = new AsyncLock();
    onVirtualTime(() -> assertPassesOn(lock::acquire, lock.acquire()));
  }

  @Test
  void aQueueItemPassesOnWhenItsWaiterIsCancelledBeforeItRuns() throws Exception {
    AsyncQueue<Integer> queue = new AsyncQueue<>();
    onVirtualTime(() -> assertPassesOn(queue::take, () -> queue.offer(RESULT)));
  }

  private static void assertPassesOn(Coroutine<Object> take, AutoCloseable supplyOne)
      throws Exception {
    Task<Object> first = createTask(take);
    Task<Object> second = createTask(take);
    turns();

    supplyOne.close();
    first.cancel();

    assertNotNull(waitFor(second, ofHours(1)));
    assertTrue(first.isCancelled());
  }

  @Test
  void aCancelledTimerLetsGoOfWhatItHolds() {
    try (EventLoop loop = EventLoop.create()) {
      // An earlier timer keeps the cancelled ones away from the head of any queue.
      loop.callLater(ofMinutes(30), () -> trace.add("earlier timer"));
      List<WeakReference<byte[]>> payloads =
          Stream.generate(() -> scheduleAndCancel(loop)).limit(10).toList();

      eventually(
          () -> {
            System.gc();
            return payloads.stream().allMatch(payload -> payload.refersTo(null));
          },
          () -> "A cancelled timer still holds its callback");
    }
  }

  private WeakReference<byte[]> scheduleAndCancel(EventLoop loop) {
    byte[] payload = new byte[10 << 20];
    loop.callLater(ofHours(1), () -> trace.add("held " + payload.length)).cancel();
    return new WeakReference<>(payload);
  }

  @Test
  void aShieldedTaskThatFailsAfterItsWaiterLeftIsReportedWithoutACollection() throws Exception {
    Task<Integer> stillReachable = run(TimeSource.virtual(), () -> {
      Task<Integer> operand = createTask(() -> failAfterAnHour(failure));
      Task<Integer> waiter = createTask(() -> await(shield(operand)));
      turns();
      waiter.cancel();
      sleep(ofHours(2));
      return operand;
    });

    assertReportedOnce(failure);
    assertTrue(stillReachable.isDone());
  }

  @Test
  void theLoopGoesOnAfterASuspendedTasksThreadIsInterrupted() throws Exception {
    AtomicReference<Thread> thread = new AtomicReference<>();
    onVirtualTime(() -> {
      Promise<Integer> answer = EventLoop.current().createFuture();
      Task<Integer> interrupted = createTask(() -> {
        thread.set(Thread.currentThread());
        return await(answer);
      });
      turns();

      thread.get().interrupt();
      answer.complete(RESULT);

      assertEquals(RESULT, await(createTask(() -> traceLater("another task"))));
      assertEquals(RESULT, await(interrupted));
    });
  }

  private Integer hangThenCloseSlowly() throws Exception {
    try {
      return hang();
    } finally {
      sleep(ofMinutes(1));
      trace.add("closed");
    }
  }

  private static Integer failAfterAnHour(Exception error) throws Exception {
    sleep(ofHours(1));
    throw error;
  }

  private static void onVirtualTime(Coroutine.OfVoid body) throws Exception {
    run(TimeSource.virtual(), () -> {
      body.await();
      return RESULT;
    });
  }
}
