package dev.loopbridge.stress;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.gatherSettled;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.Async;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Outcome;
import dev.loopbridge.behaviour.LibraryLog;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.internal.scheduler.Latch;
import dev.loopbridge.sync.AsyncBarrier;
import dev.loopbridge.sync.AsyncEvent;
import io.micrometer.context.ContextRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import java.util.logging.Level;

/** Programs that need a JVM of their own, to choose its kind of thread or to use them all up. */
enum ThreadPrograms implements Coroutine.OfVoid {
  WRONG_PROPERTY {
    @Override
    public void await() throws Exception {
      for (int attempt = 0; attempt < 2; attempt++) {
        assertThatThrownBy(() -> run(() -> 1)).hasMessageContaining("platform, pooled or virtual");
        assertThatThrownBy(EventLoop::create).hasMessageContaining("platform, pooled or virtual");
      }
    }
  },

  POOLED_THREADS_CARRY_NOTHING_OVER {
    @Override
    public void await() throws Exception {
      ThreadLocal<String> user = new ThreadLocal<>();
      Set<Thread> used = ConcurrentHashMap.newKeySet();
      ClassLoader usual = Thread.currentThread().getContextClassLoader();
      Journal<String> found = new Journal<>();
      Supplier<Integer> untidy = () -> {
        Thread thread = Thread.currentThread();
        if (user.get() != null
            || thread.isInterrupted()
            || thread.getContextClassLoader() != usual) {
          found.add(
              user.get() + ", " + thread.isInterrupted() + ", " + thread.getContextClassLoader());
        }
        used.add(thread);
        ContextRegistry.getInstance().registerThreadLocalAccessor("user", user);
        user.set("ada");
        thread.setContextClassLoader(new ClassLoader() {});
        thread.interrupt();
        return 1;
      };

      for (int round = 0; round < 100; round++) {
        run(() -> Async.await(createTask(untidy::get)) + toThread(untidy::get));
        CompletableFuture.supplyAsync(untidy, EventLoop.create()).join();
      }

      found.assertIs();
      assertThat(used).hasSizeLessThan(100);
      eventually(() -> used.stream().noneMatch(Thread::isAlive), () -> "Idle threads did not end.");
    }
  },

  MANY_PLATFORM_TASKS {
    @Override
    public void await() throws Exception {
      try (LibraryLog warnings = LibraryLog.at(Level.WARNING)) {
        sleepInTasks(1_900);
        assertThat(warnings.messagesWith("")).isEmpty();
        sleepInTasks(2_100);
        sleepInTasks(2_100);
        assertThat(warnings.messagesWith(""))
            .singleElement()
            .asString()
            .contains("2,000", "loopbridge.threads");
      }
    }
  },

  A_BURST_USES_UP_THE_THREADS {
    @Override
    public void await() throws Exception {
      EventLoop loop = EventLoop.create();
      Journal<Throwable> reported = new Journal<>();
      loop.setExceptionHandler(reported::add);
      IOException unread = new IOException("unread");
      AsyncEvent allHaveStarted = new AsyncEvent();
      Coroutine<Integer> sleeper = () -> {
        allHaveStarted.await();
        sleep(ofMillis(10));
        return 1;
      };
      leaveRoomForThreads(10);

      List<Outcome<Integer>> outcomes = loop.runUntilComplete(() -> {
        Future<List<Outcome<Integer>>> all = gatherSettled(Collections.nCopies(30, sleeper));
        turns();
        loop.createFuture().fail(unread); // The first failure that needs the cleaner's thread.
        assertNamesTheProperty(assertThrows(Exception.class, () -> toThread(() -> 1)));
        allHaveStarted.set();
        return Async.await(all);
      });

      assertThat(outcomes)
          .contains(new Outcome.Success<>(1))
          .hasAtLeastOneElementOfType(Outcome.Failure.class);
      for (Outcome<Integer> outcome : outcomes) {
        if (outcome instanceof Outcome.Failure<Integer> failed) {
          assertNamesTheProperty(failed.error());
        }
      }
      eventually(
          () -> {
            System.gc();
            return reported.entries().contains(unread);
          },
          () -> "The unread failure was lost.");
      reported.assertIs(unread);
      sleepInTasks(2);
    }
  },

  OTHERS_HAVE_USED_UP_THE_THREADS {
    @Override
    public void await() throws Exception {
      Latch done = new Latch();
      List<Thread> others = new ArrayList<>();
      leaveRoomForThreads(6);
      assertThrows(OutOfMemoryError.class, () -> {
        while (true) {
          Thread other = new Thread(done::awaitUninterruptibly);
          other.start();
          others.add(other);
        }
      });

      run(() -> {
        assertNamesTheProperty(assertThrows(Exception.class, () -> sleep(ofMillis(1))));
        assertNamesTheProperty(
            assertThrows(Exception.class, () -> withTimeout(ofMillis(1), Steps::hang)));
        assertNamesTheProperty(assertThrows(Exception.class, createTask(() -> 1)::await));
      });
      done.open();
      for (Thread other : others) {
        other.join();
      }

      eventually(ThreadPrograms::canSleep, () -> "Timers never worked again.");
    }
  };

  /** So large that a limit on the address space is a limit on threads, and on nothing else. */
  static final long STACK_SIZE = 256L << 20;

  public static void main(String[] arguments) throws Exception {
    valueOf(arguments[0]).await();
    System.out.println("passed");
  }

  private static void sleepInTasks(int count) throws Exception {
    AsyncBarrier all = new AsyncBarrier(count);
    Coroutine<Integer> sleeper = () -> {
      all.await();
      sleep(ofMillis(1));
      return 1;
    };
    assertThat(run(() -> Async.await(gather(Collections.nCopies(count, sleeper)))))
        .hasSize(count);
  }

  /** The system takes a moment to free the stack of a thread that has ended. */
  private static boolean canSleep() {
    try {
      sleepInTasks(1);
      return true;
    } catch (Exception stillNoThread) {
      assertNamesTheProperty(stillNoThread);
      return false;
    }
  }

  private static void assertNamesTheProperty(Throwable failure) {
    assertThat(failure)
        .isInstanceOf(RejectedExecutionException.class)
        .hasMessageContaining("loopbridge.threads");
  }

  /** A limit on processes would not bind root. */
  private static void leaveRoomForThreads(int count) throws Exception {
    String size = Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmSize:"))
        .findFirst()
        .orElseThrow();
    long limit =
        1024 * Long.parseLong(size.replaceAll("\\D", "")) + count * STACK_SIZE + STACK_SIZE / 2;
    String pid = Long.toString(ProcessHandle.current().pid());
    assertEquals(
        0, new ProcessBuilder("prlimit", "--pid", pid, "--as=" + limit).start().waitFor());
  }
}
