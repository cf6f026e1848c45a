package dev.loopbridge.stress;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Async;
import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Fixture;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.sync.AsyncEvent;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

/** Whatever befalls one task, the loop goes on serving the others. */
class CoreFaultsTest extends Fixture {
  private final ScarceThreads threads = new ScarceThreads();

  @AfterEach
  void restoreThreads() {
    threads.restore();
  }

  @Test
  void aTaskWhoseThreadCannotStartFailsAndPassesTheBatonOn() throws Exception {
    try (EventLoop loop = threads.newLoop()) {
      loop.runUntilComplete(loop.createTask(() -> {
        Task<Integer> fellow = createTask(() -> traceLater("fellow"));
        sleep(Duration.ZERO);

        threads.exhaust();
        threads.assertIsTheFailureOfATask(
            assertThrows(Exception.class, createTask(() -> trace.add("never"))::await));
        assertThrowsSame(threads.refusal, () -> toThread(threads, () -> RESULT));
        assertEquals(RESULT, fellow.await());

        threads.restore();
        createTask(() -> trace.add("next")).await();
      }));
    }
    trace.assertIs("fellow", "next");
  }

  @Test
  void callbacksTimersAndClosingNeedNoNewThread() {
    EventLoop loop = threads.newLoop();
    Task<Integer> waiting = loop.createTask(() -> {
      trace.add("started");
      return hangThenTrace("cleaned up");
    });
    trace.blockUntil("started");

    threads.exhaust();
    loop.callSoon(() -> trace.add("callback"));
    loop.callLater(Duration.ofMillis(1), () -> trace.add("timer"));
    trace.blockUntil("timer");
    loop.close();

    assertTrue(waiting.isCancelled());
    trace.assertIs("started", "callback", "timer", "cleaned up");
  }

  @Test
  void anInterruptedTaskStaysParkedUntilItsTurnAndKeepsTheInterrupt() throws Exception {
    Async.run(() -> {
      AtomicReference<Thread> thread = new AtomicReference<>();
      AsyncEvent event = new AsyncEvent();
      Task<Boolean> parked = createTask(() -> {
        thread.set(Thread.currentThread());
        event.await();
        trace.add("resumed");
        return Thread.interrupted();
      });
      sleep(Duration.ZERO);

      Thread victim = thread.get();
      victim.interrupt();
      // While the flag is set, a thread cannot park, and so would spin.
      eventually(
          () -> !victim.isInterrupted() && victim.getState() == Thread.State.WAITING,
          () -> "The task did not park again");
      trace.add("still ours");
      event.set();

      assertTrue(parked.await());
    });
    trace.assertIs("still ours", "resumed");
  }

  @Test
  void tasksTakeTurnsUnderAHailOfInterrupts() throws Exception {
    Journal<Thread> victims = new Journal<>();
    AtomicBoolean over = new AtomicBoolean();
    afterTest(() -> over.set(true));
    Steps.startThread(() -> {
      while (!over.get()) {
        victims.entries().forEach(Thread::interrupt);
        LockSupport.parkNanos(1);
      }
    });

    int[] turn = {0};
    Async.run(() -> runTaskGroup(group -> {
      for (int i = 0; i < 3; i++) {
        int seat = i;
        group.createTask(() -> {
          victims.add(Thread.currentThread());
          eventually(Thread.currentThread()::isInterrupted, () -> "No interrupt came");
          for (int lap = 0; lap < 1_000; lap++) {
            assertEquals(3 * lap + seat, turn[0]++);
            sleep(Duration.ZERO);
          }
        });
      }
    }));
    assertEquals(3_000, turn[0]);
  }

  @Test
  void aLoopNeverNeedsTheMonitorOfItsCallersThread() throws Exception {
    Thread caller = Thread.currentThread();
    Gate held = new Gate();
    Steps.startThread(() -> {
      synchronized (caller) { // As a synchronized method of a Thread subclass does.
        held.block();
        trace.add("released");
      }
    });
    held.blockUntilReached();

    Async.run(() -> {
      sleep(Duration.ofMillis(1));
      createTask(() -> trace.add("ran")).await();
    });
    held.open();

    assertFinalTrace("ran", "released");
  }

  @Test
  void anErrorFailsOnlyTheTaskOrCallbackThatThrowsIt() throws Exception {
    Error inTask = new OutOfMemoryError("in a task");
    Error inCallback = new NoClassDefFoundError("in a callback");
    Async.run(() -> {
      Task<Integer> fellow = createTask(() -> traceLater("fellow"));
      EventLoop.current().callSoon(BridgeFaults.throwing(inCallback));

      assertThrowsSame(inTask, createTask(BridgeFaults.throwing(inTask)::run)::await);
      assertEquals(RESULT, fellow.await());
    });
    assertReportedOnce(inCallback);
  }

  @Test
  void aStackOverflowInAnySuspensionLeavesTheLoopRunning() throws Exception {
    Overflows.fork(null);
  }

  @Test
  void threadsThatAreTooDeepToUnmountWaitAndLeaveACarrierForTheOthers() throws Exception {
    List<String> options = List.of("-Xint", "-Xss256k", "-XX:ActiveProcessorCount=1");

    assertThat(Fork.run(options, DeepWaits.class)).contains("went on");
  }

  @Test
  @EnabledForJreRange(minVersion = 24)
  void aRuntimeThatCannotAddACarrierSaysWhichModuleItLacks() throws Exception {
    List<String> options =
        List.of("-Xint", "--limit-modules=java.base,java.logging", "-Dloopbridge.threads=virtual");

    assertThat(Fork.run(options, DeepTaskInSmallRuntime.class)).contains("went on");
  }

  @Test
  @EnabledForJreRange(minVersion = 21, maxVersion = 23)
  void aVirtualThreadThatIsTooDeepToUnmountDoesNotJamThePool() throws Exception {
    List<String> options = List.of("-Dloopbridge.threads=pooled");

    assertThat(Fork.run(options, DeepStarts.class)).contains("800 tasks ran");
  }

  @Test
  void aRareBranchOfAWakeUpFitsInTheHeadroom() throws Exception {
    assertThat(Fork.run(List.of("-Xint"), FirstCollision.class)).contains("empty: true");
  }

  @Test
  void aCancelTravelsDownALongChainOfTasks() throws Exception {
    cancelFirstOf(new Chain(Sizes.tasks(20_000, 2_000), rest -> createTask(rest).await()));
  }

  @Test
  void aCancelTravelsDownALongChainOfCombinators() throws Exception {
    List<Chain.Link> links = List.of(
        rest -> gather(rest).await().get(0),
        rest -> waitFor(createTask(rest), Duration.ofHours(1)),
        rest -> zip(rest, Steps::hang, Integer::sum),
        rest -> Async.race(rest),
        rest -> Async.taskGroup(group -> group.createTask(rest).await()));
    int ofEach = Sizes.tasks(4_000, 100);
    AtomicInteger next = new AtomicInteger();

    cancelFirstOf(new Chain(
        ofEach * links.size(),
        rest -> links.get(next.getAndIncrement() / ofEach).await(rest)));
  }

  private static void cancelFirstOf(Chain chain) throws Exception {
    Async.run(() -> {
      Task<Integer> first = createTask(chain::run);
      chain.built.await();

      first.cancel();

      assertThrows(CancelledError.class, first::await);
      chain.assertUnwoundFromTheFarEnd();
    });
  }
}
