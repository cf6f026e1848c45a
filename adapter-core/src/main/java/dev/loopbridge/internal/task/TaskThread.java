package dev.loopbridge.internal.task;

import dev.loopbridge.internal.scheduler.LoopThread;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.scheduler.ThreadKind;
import dev.loopbridge.internal.scheduler.Unchecked;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The thread of a task. While that task waits for a body that it has called, such as that of a
 * scope, it lends the thread to that body's task.
 */
public final class TaskThread extends LoopThread implements ThreadRole {
  private static final int CHECKPOINTS_PER_TURN = 256;

  private final @Nullable AtomicBoolean nearestBlockingCall;

  final Watcher turn;

  // Baton holder only. Diagnostics accept stale values.
  /** The innermost task, which is the one that can run. */
  private TaskState<?> task;

  /** How many tasks have borrowed the thread, each from the one before. */
  private int lentTo;
  /** How deep the thread is in code that is not the coroutine's: operators, hooks, other steps. */
  private int outside;

  /** Whether the task is inside a source's {@code subscribe} or {@code request}. */
  private boolean pulling;

  private @Nullable Object subscribing;
  private int checkpoints;
  private int suspendingCalls;

  // Only this thread touches it. Null except on the thread that called run().
  private @Nullable Runnable onInterrupt;

  TaskThread(TaskState<?> first, @Nullable TaskThread creator) {
    super(first.loop, creator);
    this.task = first;
    this.turn = new Turn(first.loop);
    ThreadRole role = creator != null ? creator : CURRENT.get();
    this.nearestBlockingCall = role == null ? null : role.nearestBlockingCall();
  }

  @Override
  public @Nullable AtomicBoolean nearestBlockingCall() {
    return nearestBlockingCall;
  }

  @Override
  public String whyItCannotSuspend() {
    return "in an operator's lambda or a subscriber's callback, which is not part of the"
        + " coroutine even when it runs on its thread. Await the source first and go on in"
        + " straight-line code, or return mono(() -> ...) from flatMap.";
  }

  /** Returns the task that is running on this thread, or was last. */
  public TaskState<?> task() {
    return task;
  }

  /** Makes the current thread this one until the task has ended. */
  void adoptCurrentThread(Runnable interrupted) {
    ThreadRole before = CURRENT.get();
    onInterrupt = interrupted;
    try {
      runHere();
    } finally {
      CURRENT.set(before);
    }
  }

  @Override
  protected Callable<?> beginWork() {
    CURRENT.set(this);
    return task.begin();
  }

  @Override
  protected void endWork(@Nullable Object value, @Nullable Throwable error) {
    task.end(Unchecked.cast(value), error);
  }

  @Override
  protected void afterOwnTurn() {
    task.suspension.noteStartOfWait();
  }

  @Override
  protected void onLeft() {
    CURRENT.set(null); // A pooled thread must not keep its last task alive.
  }

  /** Called as a task's body ends: what runs from here on is the library's, or a subscriber's. */
  void onBodyEnd() {
    outside++;
    if (lentTo == 0 && onInterrupt == null) {
      Thread.interrupted();
    }
  }

  void lendTo(TaskState<?> borrower) {
    TaskState<?> lender = task;
    task = borrower;
    lentTo++;
    try {
      borrower.runAsBorrower();
    } finally {
      lentTo--;
      outside = 0;
      task = lender;
    }
  }

  int borrowers() {
    return lentTo;
  }

  @Override
  protected void failToStart(Throwable refusal) {
    task.end(null, ThreadKind.noThreadFor(task.describe(), refusal));
  }

  @Override
  protected boolean onInterrupt() {
    if (onInterrupt != null) {
      onInterrupt.run();
    }
    return onInterrupt != null;
  }

  /** Gives up the baton until {@link #turn} fires. */
  void suspend() {
    passBaton();
    spinOrPark();
    takeBaton();
  }

  @Override
  protected void passBaton() {
    subscribing = pulling ? subscribing : null; // An old subscriber may hold its last item.
    outside++;
    super.passBaton();
  }

  @Override
  protected void takeBaton() {
    super.takeBaton();
    outside--;
    checkpoints = 0;
  }

  /** Looks for an interrupt of {@code run}, which a thread that never parks would not notice. */
  void pollInterrupt() {
    if (onInterrupt != null && Thread.interrupted()) {
      onInterrupt.run();
    }
  }

  boolean isInCoroutine() {
    return outside == 0;
  }

  /** Returns whether the task's own code is running, or a source that it has called. Perhaps stale. */
  public boolean isInCoroutineOrSource() {
    return isInCoroutine() || (pulling && task.phase() == TaskState.Phase.RUNNING);
  }

  @Override
  public void stepOutside() {
    outside++;
  }

  @Override
  public void stepInside() {
    outside--;
  }

  /** As {@link #stepOutside}, to subscribe to a source or request from it for {@code subscriber}. */
  public void beginPull(Object subscriber) {
    outside++;
    pulling = true;
    if (subscribing != subscriber) { // Storing a reference costs the collector's barrier.
      subscribing = subscriber;
    }
  }

  public void endPull() {
    pulling = false;
    outside--;
  }

  /** Returns what was passed to the pull that is under way, if there is one. */
  public @Nullable Object subscribing() {
    return pulling ? subscribing : null;
  }

  /** Counts an await that did not suspend, and returns {@link #hasRunLong}. */
  boolean countCheckpoint() {
    return ++checkpoints > CHECKPOINTS_PER_TURN;
  }

  boolean hasRunLong() {
    return checkpoints > CHECKPOINTS_PER_TURN;
  }

  void countSuspendingCall() {
    suspendingCalls++;
  }

  /** Returns a number that changes with each call on this thread that can suspend. */
  int suspendingCalls() {
    return suspendingCalls;
  }

  /** The step that brings this thread the baton, which it uses again for each of its turns. */
  final class Turn extends Watcher {
    private Turn(Loop loop) {
      super(loop);
    }

    @Override
    boolean delaysOwnerOf(UnreadOutcome entry) {
      return true;
    }

    @Override
    protected LoopThread nextHolder() {
      return TaskThread.this;
    }

    @Override
    protected RunOn runOn() {
      return RunOn.ANY_THREAD;
    }

    @Override
    protected void run() {
      throw new AssertionError("A thread's turn is handed the baton, not run.");
    }
  }
}
