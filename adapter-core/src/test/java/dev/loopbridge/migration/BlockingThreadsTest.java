package dev.loopbridge.migration;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.turns;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Fixture;
import dev.loopbridge.contract.Gate;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

/** The threads of {@code toThread}, and how many there are. */
class BlockingThreadsTest extends Fixture {
  private static final int LIMIT = 256;

  @Test
  void eachCallHasANewThread() throws Exception {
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
      assertEquals(LIMIT, blockingThreads());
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
  void aCancelledCallFreesItsPlaceThoughItsThreadRunsOn() throws Exception {
    CompletableFuture<Integer> deaf = new CompletableFuture<>();
    whileAllPlacesButOneAreTaken(() -> {
      Task<Integer> stuck = createTask(() -> toThread(() -> deaf.join()));
      turns();
      stuck.cancel();
      toThread(() -> log("next started"));
      deaf.complete(RESULT);
    });

    trace.assertIs("next started");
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
    eventually(() -> blockingThreads() == 0, () -> "Earlier calls still have threads");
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

  private static long blockingThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("loopbridge-blocking"))
        .count();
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
