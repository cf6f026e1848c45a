package dev.loopbridge.test;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.loopbridge.internal.scheduler.CheckClock;
import dev.loopbridge.internal.scheduler.Scheduler;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.internal.task.WorkView;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The loops of one check, and all else that this module needs of the core's internals. */
final class Kernel implements AutoCloseable {
  // Checks share it, because a loop in a static field keeps the clock of the check that made it.
  // Only the thread that runs a check uses the field.
  private static VirtualClock shared = new VirtualClock();

  private final VirtualClock clock;
  private final ExecutorService blockingThread =
      Executors.newSingleThreadExecutor(work -> Simulation.daemon("toThread", work));

  /** Puts new loops on virtual time, until {@link #close}. */
  Kernel() {
    clock = idleClock();
    clock.blockingCalls = this::runBlockingCall;
    CheckClock.putInForce(clock);
  }

  private static VirtualClock idleClock() {
    if (!shared.isIdle()) {
      shared = new VirtualClock(); // An earlier check left a thread that no interrupt could end.
    }
    return shared;
  }

  /**
   * For a coroutine: returns a view, for any thread, of the failures on its loop that nobody has
   * read. The view is empty if one step has been running since the last look, because a task that is
   * busy has had no chance to read them.
   */
  static Supplier<List<Throwable>> unreadFailures() {
    Loop loop = CurrentTask.loop("@CoroutineTest");
    AtomicInteger lastStep = new AtomicInteger();
    return () -> {
      int step = loop.progress();
      boolean isBusy = lastStep.getAndSet(step) == step && loop.holder() != null;
      return isBusy ? List.of() : unreadFailuresOf(loop);
    };
  }

  private static List<Throwable> unreadFailuresOf(Loop loop) {
    return WorkView.of(loop).stream()
        .filter(WorkView.Unread.class::isInstance)
        .map(view -> ((WorkView.Unread) view).error())
        .distinct()
        .toList();
  }

  /** Returns whether no loop is running, and no {@code toThread} call. */
  boolean isIdle() {
    return clock.isIdle();
  }

  boolean hasTasks() {
    return liveLoops().anyMatch(loop -> !loop.liveTasks().isEmpty());
  }

  void cancelTasks() {
    liveLoops().forEach(loop -> loop.cancelAsOwner(loop.liveTasks()));
  }

  /** Interrupts each thread that runs a task or a {@code toThread} call. */
  void interrupt() {
    blockingThread.shutdownNow();
    runningLoops().map(Scheduler::holder).forEach(thread -> {
      if (thread != null) {
        thread.interrupt();
      }
    });
  }

  @Override
  public void close() {
    CheckClock.putInForce(null);
    blockingThread.shutdown();
  }

  /** Runs one call at a time, and only between the loops' turns, as a chain's scheduler does here. */
  private void runBlockingCall(Runnable call) {
    blockingThread.execute(() -> {
      while (runningLoops().findAny().isPresent() && !blockingThread.isShutdown()) {
        Simulation.pause();
      }
      call.run();
    });
  }

  private Stream<Loop> liveLoops() {
    return Loop.LIVE.snapshot().stream().filter(loop -> loop.clock == clock);
  }

  private Stream<Scheduler> runningLoops() {
    return Scheduler.BUSY.snapshot().stream().filter(loop -> loop.clock == clock);
  }

  /** Follows the current timeline. Between checks it is real time. */
  private static final class VirtualClock extends CheckClock {
    private final long origin = System.nanoTime();
    // Each check sets it before it puts this clock in force.
    volatile Executor blockingCalls = Runnable::run;

    @Override
    public Executor blockingCalls() {
      return blockingCalls;
    }

    @Override
    protected long schedulersTime() {
      Timeline timeline = Timeline.current();
      return timeline != null ? timeline.now() : System.nanoTime() - origin;
    }

    @Override
    protected Runnable schedule(Runnable alarm, long nanos) {
      Timeline timeline = Timeline.current();
      if (timeline != null) {
        return timeline.schedule(alarm, nanos);
      }
      var due = new CompletableFuture<Runnable>().completeOnTimeout(alarm, nanos, NANOSECONDS);
      var unused = due.thenAcceptAsync(Runnable::run);
      return () -> due.cancel(false);
    }
  }
}
