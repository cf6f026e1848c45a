package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.scheduler.Clock;
import dev.loopbridge.internal.scheduler.Place;
import dev.loopbridge.internal.scheduler.Registry;
import dev.loopbridge.internal.scheduler.Scheduler;
import dev.loopbridge.internal.scheduler.Unchecked;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An event loop: a scheduler, the work that lives on it, and its life cycle. */
public final class Loop extends Scheduler implements Role {
  /** The loops that have live work. */
  public static final Registry<Loop> LIVE = new Registry<>();

  private enum Phase {
    OPEN,
    /** Takes nothing new, except what its own tasks need to clean up. */
    CLOSING,
    ENDED
  }

  /** For outcomes that belong to no subscription, or to the one that has this loop to itself. */
  public final UnreadOutcomes unread;

  /** The loop's one lock. */
  final Object lock = new Object();

  final TaskTree tree = new TaskTree(this);

  // Written before the first task starts.
  private @Nullable Loop awaiting;

  private volatile @Nullable Consumer<Throwable> exceptionHandler;
  // Written under the lock.
  private volatile Phase phase = Phase.OPEN;
  // Written just before the phase, which publishes it.
  private boolean cancelsPromises;

  /** For each, whether it was made during the close, and so is left until the end. */
  @GuardedBy("lock")
  private @Nullable Map<FutureState<?>, Boolean> promises;

  @GuardedBy("lock")
  private @Nullable CountDownLatch closed;

  @GuardedBy("lock")
  private @Nullable Object handle;

  // Baton holder only.
  private int epoch;
  private int uncancellableBlocks;

  /**
   * Creates an idle loop. Given {@code dropped}, it serves one subscription, and reports there the
   * failures that nobody retrieved when its last task ends.
   */
  public Loop(Clock clock, Executor threads, @Nullable Consumer<Throwable> dropped) {
    super(clock, threads);
    this.unread = new UnreadOutcomes(this, dropped);
  }

  /** Returns the loop of the calling coroutine or loop callback. */
  public static Loop require(String call) {
    return Role.CURRENT.get() instanceof Loop loop ? loop : CurrentTask.caller(call).loop;
  }

  /** As {@link #require}, but also in an operator that runs on the thread of a task. */
  public static Loop current(String call) {
    TaskState<?> task = CurrentTask.orNull();
    return task != null ? task.loop : require(call);
  }

  /** Returns the public face of this loop, which {@code factory} makes the first time. */
  public <H> H handle(Function<Loop, H> factory) {
    synchronized (lock) {
      if (handle == null) {
        handle = factory.apply(this);
      }
      return Unchecked.cast(handle);
    }
  }

  /** Notes that a task of {@code outer} awaits this loop's subscription. Called before it starts. */
  public void nestIn(Loop outer) {
    awaiting = outer;
  }

  /** Returns whether this loop cannot end before the code that is calling has. */
  public boolean isWaitingForCaller() {
    TaskState<?> caller = CurrentTask.orNull();
    Loop outer = caller == null ? null : caller.loop;
    while (outer != null && outer != this) {
      outer = outer.awaiting;
    }
    return isHeld() || outer == this;
  }

  public void setExceptionHandler(Consumer<Throwable> handler) {
    exceptionHandler = handler;
  }

  @Nullable
  Consumer<Throwable> exceptionHandler() {
    return exceptionHandler;
  }

  /**
   * Returns a number that changes whenever a task starts, resumes or is thrown a cancel. Until it
   * does, passing a cancel down the same way again has no effect.
   */
  public int epoch() {
    assert isHeld();
    return epoch;
  }

  void nextEpoch() {
    epoch++;
  }

  /** Cancels {@code futures} on an owner's behalf, all at once, and each task with its work. */
  public void cancelAsOwner(Collection<? extends FutureState<?>> futures) {
    Sweep.cancel(this, futures);
  }

  /** Returns the tasks that have not ended, oldest first. */
  public List<TaskState<?>> liveTasks() {
    return tree.liveTasks();
  }

  /** Describes the work of this loop as it is now, in the order of its tree. */
  public List<WorkView> describeWork() {
    return tree.describe();
  }

  /** Returns a future that {@link #close} will cancel. The loop does not keep it alive. */
  public <T extends @Nullable Object> FutureState<T> newPromise() {
    TaskState<?> caller = CurrentTask.orNull();
    FutureState<T> promise =
        new FutureState<>(this, caller != null && caller.loop == this ? caller.unread() : unread);
    synchronized (lock) {
      checkOpen(isHeld());
      if (promises == null) {
        promises = new WeakHashMap<>();
      }
      promises.put(promise, !isOpen());
    }
    return promise;
  }

  /** Refuses new work on a closed loop, and on a closing one unless it is part of a clean-up. */
  public void checkOpen(boolean cleanUp) {
    if (phase == Phase.ENDED || (phase == Phase.CLOSING && !cleanUp)) {
      throw new RejectedExecutionException("The event loop is closed.");
    }
  }

  boolean isOpen() {
    return phase == Phase.OPEN;
  }

  boolean hasEnded() {
    return phase == Phase.ENDED;
  }

  /** Starts closing, unless that is under way: cancels all work and, if asked, all promises. */
  @SuppressWarnings("GuardedBy")
  public void close(boolean cancelPromises) {
    boolean hasWork;
    synchronized (lock) {
      if (phase != Phase.OPEN) {
        return;
      }
      cancelsPromises = cancelPromises;
      phase = Phase.CLOSING;
      hasWork = tree.hasLiveWork();
    }
    if (hasWork) {
      Sweep.cancelAll(this);
    } else if (!cancelPromises && isHeld() && !hasWaitingSteps()) {
      endIfDrained(); // As most calls of run() end.
      return;
    }
    submit(Place.LOOP_THREAD, () -> {
      cancelPromises();
      endIfDrained();
    });
  }

  /** Returns a latch that opens once the loop has closed and has run its last callback. */
  public CountDownLatch closed() {
    synchronized (lock) {
      if (closed == null) {
        closed = new CountDownLatch(1);
      }
      return closed;
    }
  }

  @SuppressWarnings("GuardedBy")
  void endIfDrained() {
    assert isHeld();
    if (phase != Phase.CLOSING) {
      return;
    }
    synchronized (lock) {
      if (tree.hasLiveWork()) {
        return;
      }
      phase = Phase.ENDED;
    }
    stop(closed());
    cancelPromises();
    unread.close();
  }

  /** Any of these blocks may be waiting for a promise, so closing leaves promises alone for them. */
  void countUncancellableBlocks(int change) {
    uncancellableBlocks += change;
    if (uncancellableBlocks == 0 && phase == Phase.CLOSING) {
      cancelPromises();
    }
  }

  private void cancelPromises() {
    if (!cancelsPromises || uncancellableBlocks > 0) {
      return;
    }
    List<FutureState<?>> due = new ArrayList<>();
    synchronized (lock) {
      if (promises != null) {
        promises.forEach((promise, madeWhileClosing) -> {
          if (!madeWhileClosing || hasEnded()) {
            due.add(promise);
          }
        });
        due.forEach(promises::remove);
      }
    }
    due.forEach(FutureState::cancel);
  }

  @Override
  protected void onStepFailed(Throwable error) {
    unread.report(error);
  }

  @Override
  protected void runCallbacks(Runnable steps) {
    CURRENT.set(this);
    try {
      steps.run();
    } finally {
      CURRENT.set(null);
    }
  }

  @Override
  protected boolean isInBlockingCall() {
    return CURRENT.get() instanceof BlockingCall;
  }
}
