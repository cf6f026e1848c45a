package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.sync.AsyncCondition;
import dev.loopbridge.sync.AsyncEvent;
import dev.loopbridge.sync.AsyncLock;
import dev.loopbridge.sync.AsyncQueue;
import dev.loopbridge.sync.AsyncSemaphore;
import dev.loopbridge.sync.Permit;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SyncTest extends CoreFixture {
  @Test
  void aLockServesWaitersOfSeveralLoopsInTheOrderTheyCame() throws Exception {
    AsyncLock lock = new AsyncLock();
    Permit held = run(() -> lock.acquire());
    for (String name : List.of("first", "second", "third")) {
      startedOn(newLoop(), () -> {
        try (Permit permit = lock.acquire()) {
          return traceLater(name);
        }
      });
    }

    held.close();

    assertFinalTrace("first", "second", "third");
    assertFalse(lock.isLocked());
  }

  @Test
  void aLockIsNotReentrant() throws Exception {
    AsyncLock lock = new AsyncLock();

    virtually(() -> {
      try (Permit permit = lock.acquire()) {
        assertThrows(TimeoutException.class, () -> waitFor(lock::acquire, ofSeconds(1)));
      }
    });

    assertFalse(lock.isLocked());
  }

  @Test
  void closingAPermitAgainDoesNotReleaseTheNextHolders() throws Exception {
    AsyncLock lock = new AsyncLock();
    AsyncSemaphore semaphore = new AsyncSemaphore();

    virtually(() -> {
      List<Permit> stale = List.of(lock.acquire(), semaphore.acquire());
      stale.forEach(Permit::close);
      try (Permit locked = lock.acquire();
          Permit only = semaphore.acquire()) {
        stale.forEach(Permit::close);

        assertTrue(lock.isLocked() && semaphore.isLocked());
      }
    });
  }

  @Test
  void anyThreadMayAddAPermitToAnEmptySemaphore() throws Exception {
    AsyncSemaphore semaphore = new AsyncSemaphore(0);
    EventLoop loop = newLoop();
    Task<Permit> waiter = startedOn(loop, semaphore::acquire);
    assertFalse(waiter.isDone());

    semaphore.release();

    Permit permit = loop.runUntilComplete(waiter);
    assertTrue(semaphore.isLocked());
    permit.close();
    assertFalse(semaphore.isLocked());
  }

  @Test
  void aWaiterWhoseLoopClosesGivesUpItsPlace() throws Exception {
    AsyncSemaphore semaphore = new AsyncSemaphore(0);
    EventLoop closing = newLoop();
    EventLoop staying = newLoop();
    startedOn(closing, semaphore::acquire);
    Task<Permit> next = startedOn(staying, semaphore::acquire);

    closing.close();
    semaphore.release();

    staying.runUntilComplete(next).close();
    assertFalse(semaphore.isLocked());
  }

  @Test
  void anEventWakesEveryLoopEvenIfItIsClearedAtOnce() throws Exception {
    AsyncEvent event = new AsyncEvent();
    List<Task<Void>> waiters =
        List.of(startedOn(newLoop(), event::await), startedOn(newLoop(), event::await));

    event.set();
    event.clear();

    assertThat(run(() -> await(gather(waiters)))).hasSize(2);
    assertFalse(event.isSet());
  }

  @Test
  void anEventIsAnOperandThatATimeoutDoesNotSpoil() throws Exception {
    AsyncEvent event = new AsyncEvent();

    virtually(() -> {
      assertThrows(TimeoutException.class, () -> waitFor(event, ofSeconds(1)));
      EventLoop.current().callLater(ofSeconds(1), event::set);

      assertNull(race(event, Steps::hang));
      assertClockAt(2);
    });
  }

  @Test
  void twoConditionsOfOneLockWakeTheirOwnWaiters() throws Exception {
    AsyncLock lock = new AsyncLock();
    AsyncCondition notEmpty = new AsyncCondition(lock);
    AsyncCondition notFull = new AsyncCondition(lock);

    virtually(() -> {
      Task<Boolean> reader = started(() -> awaitSignal(notEmpty, lock));
      Task<Boolean> writer = started(() -> awaitSignal(notFull, lock));

      try (Permit permit = lock.acquire()) {
        notEmpty.signal(0);
        notFull.signalAll();
      }

      assertTrue(await(writer));
      turns();
      assertFalse(reader.isDone());
    });
  }

  @Test
  void aTimedOutWaitOnAConditionHasTheLockAgain() throws Exception {
    AsyncLock lock = new AsyncLock();
    AsyncCondition condition = new AsyncCondition(lock);

    virtually(() -> {
      try (Permit permit = lock.acquire()) {
        createTask(() -> {
          try (Permit other = lock.acquire()) {
            sleep(ofSeconds(3));
          }
        });

        assertThrows(TimeoutException.class, () -> withTimeout(ofSeconds(1), condition::await));
        assertClockAt(3);
        assertTrue(lock.isLocked());
      }
    });

    assertFalse(lock.isLocked());
  }

  @Test
  void aPlainThreadFeedsAndDrainsAQueueWithoutWaiting() throws Exception {
    AsyncQueue<String> queue = new AsyncQueue<>(1);
    EventLoop loop = newLoop();
    assertNull(queue.poll());
    Task<String> taker = startedOn(loop, queue::take);

    assertTrue(queue.offer("taken"));
    assertEquals("taken", loop.runUntilComplete(taker));

    assertTrue(queue.offer("first"));
    assertFalse(queue.offer("refused"));
    Task<Void> putter = loop.createTask(() -> queue.put("second"));
    drain(loop);
    assertEquals("first", queue.poll());
    loop.runUntilComplete(putter);
    assertTrue(queue.isFull());
    assertEquals("second", queue.poll());
    assertTrue(queue.isEmpty());
  }

  @Test
  void aCapacityOfZeroOrLessIsNoBound() {
    for (AsyncQueue<Integer> queue : List.of(
        new AsyncQueue<Integer>(), new AsyncQueue<Integer>(0), new AsyncQueue<Integer>(-1))) {
      assertTrue(IntStream.range(0, 1_000).allMatch(queue::offer));
      assertEquals(1_000, queue.size());
    }
  }

  @Test
  void joinWaitsForTheWorkAndNotJustForAnEmptyQueue() throws Exception {
    AsyncQueue<Integer> queue = new AsyncQueue<>();

    virtually(() -> {
      queue.join();
      createDaemonTask(() -> {
        while (true) {
          int seconds = queue.take();
          sleep(ofSeconds(seconds));
          if (seconds > 1) {
            queue.put(seconds - 1);
          }
          queue.taskDone();
        }
      });
      queue.put(3);

      queue.join();

      assertClockAt(3 + 2 + 1);
    });
  }

  @Test
  void joinDoesNotCountAPutThatWasRefusedOrCancelled() throws Exception {
    AsyncQueue<Integer> queue = new AsyncQueue<>(1);

    virtually(() -> {
      queue.put(1);
      assertFalse(queue.offer(2));
      assertThrows(TimeoutException.class, () -> withTimeout(ofSeconds(1), () -> queue.put(3)));
      assertThrows(TimeoutException.class, () -> withTimeout(ofSeconds(1), queue::join));

      assertEquals(1, queue.take());
      queue.taskDone();

      withTimeout(ofSeconds(1), queue::join);
    });
  }

  @Test
  void theLastTaskDoneWakesJoinersOnEveryLoop() throws Exception {
    AsyncQueue<Integer> queue = new AsyncQueue<>();
    queue.offer(1);
    Coroutine<Integer> joiner = () -> {
      queue.join();
      return traceLater("joined");
    };
    startedOn(newLoop(), joiner);
    startedOn(newLoop(), joiner);

    queue.poll();
    queue.taskDone();

    assertFinalTrace("joined", "joined");
  }

  /** Returns whether the lock is held after the wait. */
  private static boolean awaitSignal(AsyncCondition condition, AsyncLock lock) {
    try (Permit permit = condition.acquire()) {
      condition.await();
      return lock.isLocked();
    }
  }
}
