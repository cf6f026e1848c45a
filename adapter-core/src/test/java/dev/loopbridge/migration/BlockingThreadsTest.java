package dev.loopbridge.migration;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.turns;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.behaviour.LibraryLog;
import dev.loopbridge.contract.Fixture;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.internal.scheduler.BlockingThreads;
import dev.loopbridge.internal.scheduler.ThreadKind;
import dev.loopbridge.sync.AsyncEvent;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Level;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The threads of {@code toThread}, and how many there are. */
class BlockingThreadsTest extends Fixture {
  private static final int LIMIT = 256;

  @Test
  void eachCallHasANewThreadUnlessThreadsArePooled() throws Exception {
    assumeFalse(ThreadKind.chosen() == ThreadKind.POOLED);
    run(() -> assertNotSame(toThread(Thread::currentThread), toThread(Thread::currentThread)));
  }

  @Test
  @EnabledForJreRange(minVersion = 21)
  void aCallRunsOnAPlatformThread() throws Exception {
    Thread thread = run(() -> toThread(Thread::currentThread));

    assertEquals(false, Thread.class.getMethod("isVirtual").invoke(thread));
  }

  @Test
  void aComputationOnEachCoreFreezesNoLoop() throws Exception {
    int cores = Runtime.getRuntime().availableProcessors();
    CountDownLatch computing = new CountDownLatch(cores);
    AtomicBoolean anotherLoopRan = new AtomicBoolean();
    Callable<Integer> compute = () -> {
      computing.countDown();
      while (!anotherLoopRan.get()) {
        Thread.onSpinWait();
      }
      return RESULT;
    };

    try (EventLoop busy = EventLoop.create();
        EventLoop other = EventLoop.create()) {
      Task<List<Integer>> calls = busy.createTask(
          () -> mapConcurrent(Collections.nCopies(cores, compute), cores, work -> toThread(work)));
      computing.await();
      other.createTask(() -> anotherLoopRan.set(true));

      assertEquals(Collections.nCopies(cores, RESULT), busy.runUntilComplete(calls));
    }
  }

  @Test
  void aCallBeyondTheLimitWaitsUntilAnotherHasEnded() throws Exception {
    Gate first = new Gate();
    whileAllPlacesButOneAreTaken(() -> {
      createTask(() -> toThread(() -> blockThenTrace(first, "first ended")));
      Task<Integer> next = createTask(() -> toThread(() -> log("next started")));
      turns();
      assertEquals(1, jamInTenSeconds().waiting());
      first.open();
      await(next);
    });

    trace.assertIs("first ended", "next started");
  }

  @Test
  void aCallThatIsCancelledWhileItWaitsNeverRuns() throws Exception {
    Gate first = new Gate();
    whileAllPlacesButOneAreTaken(() -> {
      createTask(() -> toThread(() -> blockThenTrace(first, "first ended")));
      Task<Integer> waiting = createTask(() -> toThread(() -> log("cancelled call ran")));
      turns();
      waiting.cancel();
      assertThrows(CancelledError.class, () -> await(waiting));
      first.open();
      toThread(() -> log("later call"));
    });

    trace.assertIs("first ended", "later call");
  }

  @Test
  void aCancelledCallKeepsItsPlaceUntilItsWorkReturns() throws Exception {
    CompletableFuture<Integer> deaf = new CompletableFuture<>();
    whileAllPlacesButOneAreTaken(() -> {
      assertThrows(
          TimeoutException.class,
          () -> withTimeout(
              Duration.ZERO,
              () -> toThread(() -> {
                deaf.join();
                return log("cancelled call returned");
              })));
      Task<Integer> next = createTask(() -> toThread(() -> log("next started")));
      turns();
      assertEquals(1, jamInTenSeconds().waiting());
      deaf.complete(RESULT);
      await(next);
    });

    trace.assertIs("cancelled call returned", "next started");
  }

  @Test
  void aTaskThatACallHasStartedNeedsAPlaceOnceThatCallHasReturned() throws Exception {
    AsyncEvent callHasReturned = new AsyncEvent();
    Gate last = new Gate();
    whileAllPlacesButOneAreTaken(() -> {
      EventLoop loop = EventLoop.current();
      Task<Integer> orphan = toThread(() -> loop.createTask(() -> {
        callHasReturned.await();
        return toThread(() -> log("orphan's call"));
      }));
      createTask(() -> toThread(() -> blockThenTrace(last, "last place freed")));
      turns();
      callHasReturned.set();
      turns();
      assertEquals(1, jamInTenSeconds().waiting());
      last.open();
      await(orphan);
    });

    trace.assertIs("last place freed", "orphan's call");
  }

  @Test
  void aCallThatOutlastsTheCallAboveItTakesOverThePlace() throws Exception {
    Gate started = new Gate();
    Gate end = new Gate();
    Callable<Integer> orphan = () -> {
      started.open();
      return blockThenTrace(end, "orphan's call ended");
    };
    whileAllPlacesButOneAreTaken(() -> {
      EventLoop loop = EventLoop.current();
      toThread(() -> {
        loop.createTask(() -> toThread(orphan));
        started.block();
      });
      Task<Integer> next = createTask(() -> toThread(() -> log("next started")));
      turns();
      assertEquals(1, jamInTenSeconds().waiting());
      end.open();
      await(next);
    });

    trace.assertIs("orphan's call ended", "next started");
  }

  @Test
  void nobodyGetsAPlaceWhileOrphanedCallsExceedTheLimit() throws Exception {
    CountDownLatch started = new CountDownLatch(2);
    List<Gate> ends = List.of(new Gate(), new Gate());
    whileAllPlacesButOneAreTaken(() -> {
      EventLoop loop = EventLoop.current();
      List<Task<Integer>> orphans = toThread(() -> {
        List<Task<Integer>> tasks = ends.stream()
            .map(end -> loop.createTask(() -> toThread(() -> {
              started.countDown();
              return blockThenTrace(end, "orphan's call ended");
            })))
            .toList();
        started.await();
        return tasks;
      });
      Task<Integer> next = createTask(() -> toThread(() -> log("next started")));
      turns();
      ends.get(0).open();
      await(orphans.get(0));
      assertEquals(1, jamInTenSeconds().waiting());
      ends.get(1).open();
      await(next);
    });

    trace.assertIs("orphan's call ended", "orphan's call ended", "next started");
  }

  @Test
  @EnabledIfSystemProperty(
      named = "stress.slow",
      matches = "true",
      disabledReason = "It takes ten seconds")
  void aCallThatHasWaitedTenSecondsIsLoggedWithStacksOfTheHolders() throws Exception {
    LibraryLog warnings = closeAfterTest(LibraryLog.at(Level.WARNING));
    Gate last = new Gate();
    whileAllPlacesButOneAreTaken(() -> {
      createTask(() -> toThread(() -> blockThenTrace(last, "freed")));
      Task<Integer> waiting = createTask(() -> toThread(() -> RESULT));
      turns();
      assertNull(BlockingThreads.jamAt(System.nanoTime()));
      trace.add(toThread(Steps::startThread, () -> warnings.blockUntilMessageWith("256 places")));
      last.open();
      await(waiting);
    });

    assertThat(trace.entries().get(0))
        .contains("waited ten seconds", "CountDownLatch.await(", "BlockingThreadsTest");
  }

  @Test
  void aCallBeneathAnotherNeedsNoPlace() throws Exception {
    Coroutine<Integer> inner = () -> await(createTask(() -> toThread(() -> log("inner"))));

    whileAllPlacesButOneAreTaken(() -> toThread(() -> run(inner)));

    trace.assertIs("inner");
  }

  @Test
  void aCallOnAnExecutorUsesItsThreadAndIsInterruptedByACancel() throws Exception {
    ExecutorService pool = Executors.newSingleThreadExecutor(work -> new Thread(work, "mine"));
    afterTest(pool::shutdown);
    Gate started = new Gate();
    Callable<Integer> work = () -> {
      try {
        started.open();
        new CountDownLatch(1).await();
        return RESULT;
      } finally {
        log("interrupted on " + Thread.currentThread().getName());
      }
    };

    run(() -> {
      Task<Integer> call = createTask(() -> toThread(pool, work));
      started.suspend();
      call.cancel();
    });

    assertFinalTrace("interrupted on mine");
  }

  @Test
  @EnabledForJreRange(minVersion = 21)
  void aCancelEndsASocketReadOnAnExecutorOfVirtualThreads() throws Exception {
    ExecutorService virtual = (ExecutorService)
        Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    afterTest(virtual::shutdown);
    ServerSocket silent = closeAfterTest(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    Socket socket = closeAfterTest(new Socket(silent.getInetAddress(), silent.getLocalPort()));
    Gate started = new Gate();
    Callable<Integer> read = () -> {
      try {
        started.open();
        return socket.getInputStream().read();
      } finally {
        log("read ended");
      }
    };

    run(() -> {
      Task<Integer> call = createTask(() -> toThread(virtual, read));
      started.suspend();
      call.cancel();
    });

    assertFinalTrace("read ended");
  }

  private void whileAllPlacesButOneAreTaken(Coroutine.OfVoid body) throws Exception {
    CountDownLatch done = new CountDownLatch(1);
    run(() -> runTaskGroup(group -> {
      for (int i = 1; i < LIMIT; i++) {
        group.createTask(() -> toThread(() -> done.await(1, TimeUnit.HOURS)));
      }
      turns();
      body.await();
      done.countDown();
    }));
  }

  private static BlockingThreads.Jam jamInTenSeconds() {
    return BlockingThreads.jamAt(System.nanoTime() + TimeUnit.SECONDS.toNanos(10));
  }

  private Integer blockThenTrace(Gate gate, String event) {
    gate.block();
    return log(event);
  }

  private Integer log(String event) {
    trace.add(event);
    return RESULT;
  }
}
