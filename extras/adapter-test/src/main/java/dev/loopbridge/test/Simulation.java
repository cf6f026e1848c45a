package dev.loopbridge.test;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.loopbridge.Async;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The JVM while a check runs: all schedulers and loops follow the current {@link Timeline}. The
 * check has a thread of its own, so that its caller can end it if a step blocks.
 */
final class Simulation {
  private static final Object ONE_AT_A_TIME = new Object();
  /** How long the forms get to end after a refusal. */
  private static final Duration GRACE = Duration.ofSeconds(3);

  final Kernel kernel;

  private final Deque<Runnable> undo = new ConcurrentLinkedDeque<>();
  private final Libraries libraries = new Libraries(undo);
  private final AtomicLong steps = new AtomicLong();
  private final AtomicReference<@Nullable IllegalStateException> refusal = new AtomicReference<>();
  // Written before that thread starts.
  private @Nullable Thread thread;

  private Simulation(Kernel kernel) {
    this.kernel = kernel;
  }

  /** Returns what {@code check} does, and leaves the JVM as it was. */
  static <T> T run(Duration patience, Function<Simulation, T> check) {
    synchronized (ONE_AT_A_TIME) {
      try (Kernel kernel = new Kernel()) {
        return new Simulation(kernel).runWithSchedulers(patience, check);
      }
    }
  }

  private <T> T runWithSchedulers(Duration patience, Function<Simulation, T> check) {
    try {
      libraries.takeOverSchedulers();
      return supervise(new FutureTask<>(() -> check.apply(this)), patience);
    } finally {
      Timeline.setCurrent(null);
      undo.descendingIterator().forEachRemaining(Runnable::run);
    }
  }

  static Thread daemon(String purpose, Runnable work) {
    Thread thread = new Thread(work, "loopbridge-check-" + purpose);
    thread.setDaemon(true);
    return thread;
  }

  /** Lets other threads run for a moment. */
  static void pause() {
    LockSupport.parkNanos(20_000);
  }

  Libraries libraries() {
    return libraries;
  }

  /** Ends the check without a verdict, from any thread. Returns the first such refusal. */
  IllegalStateException refuse(String reason, @Nullable Throwable cause) {
    IllegalStateException fresh = new IllegalStateException(reason, cause);
    IllegalStateException earlier = refusal.compareAndExchange(null, fresh);
    return earlier != null ? earlier : fresh;
  }

  /** Refuses the check if the current thread runs while the check takes all to be idle. */
  void requireControlledThread(String act) {
    if (Thread.currentThread() != thread && kernel.isIdle()) {
      var unused = refuse(
          "A form " + act + " on a thread that the check does not control, such as that of a"
              + " CompletableFuture or of real I/O. Put that work behind probe.watch or"
              + " probe.source. If the form uses an EventLoop, create it inside the form.",
          null);
    }
  }

  /** Runs the work that is due, and returns when all is idle. Throws if the check is refused. */
  void settle(Timeline timeline) {
    do {
      throwIfRefused();
    } while (runNext(timeline));
    throwIfRefused();
    steps.incrementAndGet();
  }

  /** As {@link #settle}, even after a refusal. Returns false if it gave up. */
  boolean settleForCleanUp(Timeline timeline) {
    Thread.interrupted();
    long deadline = System.nanoTime() + GRACE.toNanos();
    while (runNext(timeline)) {
      if (refusal.get() != null && System.nanoTime() - deadline > 0) {
        return false;
      }
    }
    return true;
  }

  /** Returns false if there is nothing to run or wait for. */
  private boolean runNext(Timeline timeline) {
    if (!kernel.isIdle()) {
      pause();
      return true;
    }
    Runnable task = timeline.takeDue();
    if (task != null) {
      task.run();
    }
    return task != null;
  }

  private void throwIfRefused() {
    IllegalStateException refused = refusal.get();
    if (refused != null) {
      throw refused;
    }
  }

  private <T> T supervise(FutureTask<T> check, Duration patience) {
    Thread checker = daemon("forms", check);
    thread = checker;
    checker.start();
    try {
      T verdict = awaitWhileItMoves(check, patience);
      throwIfRefused();
      return verdict;
    } catch (ExecutionException failed) {
      Throwable cause = failed.getCause();
      IllegalStateException refused = refuse("The check was ended by " + cause, cause);
      // With the caller's stack, which names the test.
      throw new IllegalStateException(refused.getMessage(), refused.getCause());
    } catch (TimeoutException stuck) {
      Throwable stack = new Throwable("The stack of the thread that runs chains and fakes");
      stack.setStackTrace(checker.getStackTrace());
      throw stop(checker, refuse(blocked(patience), stack));
    } catch (InterruptedException interrupt) {
      IllegalStateException refused =
          stop(checker, refuse("The check was interrupted.", interrupt));
      Thread.currentThread().interrupt();
      throw refused;
    }
  }

  private <T> T awaitWhileItMoves(FutureTask<T> check, Duration patience)
      throws InterruptedException, ExecutionException, TimeoutException {
    long seen = steps.get();
    for (long since = System.nanoTime(); System.nanoTime() - since < patience.toNanos(); ) {
      try {
        return check.get(100, MILLISECONDS);
      } catch (TimeoutException stillRunning) {
        if (steps.get() != seen) {
          seen = steps.get();
          since = System.nanoTime();
        }
      }
    }
    throw new TimeoutException();
  }

  private static String blocked(Duration patience) {
    return "A step blocks: it has not ended after " + Report.duration(patience.toNanos())
        + ". The check gives no answer and moves no time while a form or a fake is running, so"
        + " neither may wait for one with block() or a latch.\n" + Async.dumpTasks();
  }

  private IllegalStateException stop(Thread checker, IllegalStateException reason) {
    kernel.cancelTasks();
    kernel.interrupt();
    checker.interrupt();
    try {
      checker.join(GRACE.multipliedBy(2).toMillis());
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
    }
    return reason;
  }
}
