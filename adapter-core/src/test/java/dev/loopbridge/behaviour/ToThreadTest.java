package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.currentTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.Future;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Gate;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Level;
import org.junit.jupiter.api.Test;

class ToThreadTest extends CoreFixture {
  @Test
  void itReturnsTheValueOrThrowsTheFailureItself() throws Exception {
    run(() -> {
      assertEquals(RESULT, toThread(() -> RESULT));
      assertNull(toThread(() -> null));
      assertThrowsSame(failure, () -> toThread(() -> raise(failure)));
    });
  }

  @Test
  void callsRunSideBySideWhileTheLoopGoesOn() throws Exception {
    CyclicBarrier bothRunning = new CyclicBarrier(2);
    Gate loopWentOn = new Gate();
    Coroutine<Integer> call = () -> toThread(() -> {
      loopWentOn.block();
      return bothRunning.await();
    });

    run(() -> {
      Future<List<Integer>> arrivals = gather(call, call);
      turns();
      loopWentOn.open();

      assertThat(await(arrivals)).containsExactlyInAnyOrder(0, 1);
    });
  }

  @Test
  void readyTasksRunFirstEvenIfTheWorkEndsBeforeTheCallerWaits() throws Exception {
    run(() -> {
      createTask(() -> trace.add("ready task"));

      assertEquals(RESULT, toThread(Runnable::run, () -> RESULT));
      trace.assertIs("ready task");

      createTask(() -> trace.add("another"));

      assertThrowsSame(failure, () -> toThread(Runnable::run, () -> raise(failure)));
      trace.assertIs("ready task", "another");
    });
  }

  @Test
  void aTimeoutEndsALoopOfCallsThatEndAtOnce() throws Exception {
    Coroutine.OfVoid endless = () -> {
      while (true) {
        toThread(Runnable::run, () -> RESULT);
      }
    };

    run(() -> {
      assertThrows(TimeoutException.class, () -> withTimeout(ofMillis(1), endless));
    });
  }

  @Test
  void aCancelInterruptsTheWorkAndDoesNotWaitForIt() throws Exception {
    Gate slowToStop = new Gate();

    cancelDuring(() -> {
      blockUntilInterrupted();
      slowToStop.block();
      trace.add("stopped");
      return RESULT;
    });

    slowToStop.blockUntilReached();
    trace.assertIs();
    slowToStop.open();
    trace.assertBecomes("stopped");
  }

  @Test
  @SuppressWarnings("ThreadPriorityCheck") // Yielding only keeps the rounds short.
  void aCancelThatRacesWithTheStartOfTheWorkInterruptsItOnlyOnce() throws Exception {
    ExecutorService pool = Executors.newSingleThreadExecutor();
    afterTest(pool::shutdownNow);

    run(() -> {
      for (int round = 0; round < 3_000; round++) {
        AtomicBoolean cancelReturned = new AtomicBoolean();
        Task<Integer> task = createTask(() -> toThread(pool, () -> {
          while (!Thread.interrupted()) {
            Thread.yield();
          }
          while (!cancelReturned.get()) {
            Thread.yield();
          }
          return Thread.interrupted() ? traceOnThisThread("interrupted again") : RESULT;
        }));
        sleep(Duration.ZERO);
        for (int spins = round % 200; spins > 0; spins--) {
          Thread.onSpinWait(); // Moves the cancel across the start.
        }
        cancelAndAwait(task);
        cancelReturned.set(true);
        pool.submit(() -> {}).get();
      }
    });

    trace.assertIs();
  }

  @Test
  void aFailureThatTheInterruptCausedIsOnlyLoggedAtDebug() throws Exception {
    LibraryLog debug = closeAfterTest(LibraryLog.at(Level.FINE));

    cancelDuring(() -> {
      failure.initCause(blockUntilInterrupted());
      throw failure;
    });

    debug.blockUntilLogged(failure);
  }

  @Test
  void anyOtherFailureAfterACancelIsReportedEvenIfRunHasReturned() throws Exception {
    Gate runReturned = new Gate();
    cancelDuring(() -> {
      blockUntilInterrupted();
      runReturned.block();
      throw failure;
    });

    runReturned.open();

    assertReportedOnce(failure);
  }

  @Test
  void aTaskWithACancelPendingStartsNoWork() throws Exception {
    virtually(() -> {
      currentTask().cancel();

      assertThrows(CancelledError.class, () -> toThread(() -> traceOnThisThread("ran")));
      sleep(ofSeconds(1));
    });

    trace.assertIs();
  }

  private Integer traceOnThisThread(String event) {
    trace.add(event);
    return RESULT;
  }

  private static void cancelDuring(Callable<Integer> work) throws Exception {
    run(() -> cancelAndAwait(started(() -> toThread(work))));
  }

  private static InterruptedException blockUntilInterrupted() {
    return assertThrows(InterruptedException.class, new CountDownLatch(1)::await);
  }
}
