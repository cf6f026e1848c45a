package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.scheduler.Clock;
import dev.loopbridge.internal.scheduler.Latch;
import dev.loopbridge.internal.scheduler.Registry;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.scheduler.Scheduler;
import dev.loopbridge.internal.scheduler.Unchecked;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An event loop: a scheduler, the work that lives on it, and its life cycle. */
public class Loop extends Scheduler implements ThreadRole {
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

  /** Also the loop's one lock. */
  final TaskTree tree = new TaskTree();

  final MarkedWork marked;

  // Written before the first task starts. The loop of the task that awaits this one's subscription.
  private @Nullable Loop awaiting;

  private volatile @Nullable Consumer<Throwable> exceptionHandler;
  // Written under the lock.
  private volatile Phase phase = Phase.OPEN;
  // Written just before the phase, which publishes it.
  private boolean cancelsPromises;

  /** Each with whether a clean-up made it. Those are cancelled only when the loop has drained. */
  @GuardedBy("tree")
  private @Nullable Map<FutureState<?>, Boolean> promises;

  @GuardedBy("tree")
  private @Nullable Latch closed;

  @GuardedBy("tree")
  private @Nullable Object handle;

  @GuardedBy("tree")
  private int liveTicket;

  // Baton holder only.
  private int epoch;
  private boolean epochWasRead;
  private int uncancellableBlocks;

  /**
   * Creates an idle loop. Given {@code dropped}, it serves one subscription, and reports there the
   * failures that nobody retrieved when its last task ends.
   */
  @SuppressWarnings("this-escape") // Both parts only keep the reference.
  public Loop(Clock clock, Executor threads, @Nullable Consumer<Throwable> dropped) {
    super(clock, threads);
    this.marked = new MarkedWork(this);
    this.unread = new UnreadOutcomes(this, dropped);
  }

  /** Called under the lock whenever a loop without work gets some. */
  protected void onLive() {}

  /** Returns the work's number in the order of starts. */
  @GuardedBy("tree")
  final long onWorkStart() {
    if (tree.liveWork() == 0) {
      liveTicket = LIVE.join(this);
      onLive();
    }
    return tree.countStart();
  }

  @GuardedBy("tree")
  final void onWorkEnd() {
    tree.countEnd();
    if (tree.liveWork() == 0) {
      LIVE.leave(this, liveTicket);
    }
  }

  /** Returns the public object for this loop, which {@code factory} makes the first time. */
  public <H> H handle(Function<Loop, H> factory) {
    synchronized (tree) {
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

  /** Returns whether this loop cannot end before {@code caller}, or the current callback, has. */
  public boolean isWaitingFor(@Nullable TaskState<?> caller) {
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
    epochWasRead = true;
    return epoch;
  }

  /** A number that nobody has read can stay. Each processor then keeps these fields in its cache. */
  void nextEpoch() {
    if (epochWasRead) {
      epochWasRead = false;
      epoch++;
    }
  }

  /** Cancels {@code futures} on an owner's behalf, all at once, and each task with its work. */
  public void cancelAsOwner(Collection<? extends FutureState<?>> futures) {
    Sweep.cancel(this, futures);
  }

  /** Returns the tasks that have not ended, oldest first. */
  public List<TaskState<?>> liveTasks() {
    List<TaskState<?>> tasks = Unchecked.cast(tree.findAll(tree.root, TaskState.class));
    tasks.removeIf(TaskState::isDone);
    tasks.sort(Comparator.comparingLong(TaskState::serial));
    return tasks;
  }

  /** Returns a future that {@link #close} will cancel. The loop does not keep it alive. */
  public <T extends @Nullable Object> FutureState<T> newPromise(@Nullable TaskState<?> caller) {
    FutureState<T> promise =
        new FutureState<>(this, caller != null && caller.loop == this ? caller.unread() : unread);
    synchronized (tree) {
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
  public void close(boolean cancelPromises) {
    boolean hasWork;
    synchronized (tree) {
      if (phase != Phase.OPEN) {
        return;
      }
      cancelsPromises = cancelPromises;
      phase = Phase.CLOSING;
      hasWork = tree.liveWork() > 0;
    }
    if (hasWork) {
      Sweep.cancelInside(this, tree.root, TaskState.TOP);
    } else if (!cancelPromises && isHeld() && !hasWaitingSteps()) {
      endIfDrained(); // The quick way, which most calls of run() take.
      return;
    }
    submit(RunOn.LOOP_THREAD, () -> {
      cancelPromises();
      endIfDrained();
    });
  }

  /** Returns a latch that opens once the loop has closed and has run its last callback. */
  public Latch closed() {
    synchronized (tree) {
      if (closed == null) {
        closed = new Latch();
      }
      return closed;
    }
  }

  void endIfDrained() {
    assert isHeld();
    if (phase != Phase.CLOSING) {
      return;
    }
    synchronized (tree) {
      if (tree.liveWork() > 0) {
        return;
      }
      phase = Phase.ENDED;
    }
    stop(closed());
    cancelPromises();
    unread.onLoopClosed();
  }

  /** An uncancellable block may be waiting for a promise, so closing cancels none while one runs. */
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
    synchronized (tree) {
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
    ThreadRole role = CURRENT.get();
    return role != null && role.isBlockingCall();
  }

  @Override
  public String whyItCannotSuspend() {
    return "in a loop callback, which is not a coroutine and cannot suspend."
        + " Start a task from the callback: createTask(() -> ...).";
  }
}
