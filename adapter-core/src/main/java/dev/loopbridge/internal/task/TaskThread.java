package dev.loopbridge.internal.task;

import dev.loopbridge.internal.scheduler.Place;
import dev.loopbridge.internal.scheduler.Seat;
import dev.loopbridge.internal.scheduler.ThreadKind;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The thread of a task. While that task waits for a body that it has called, such as that of a
 * scope, it lends the thread to that body's task.
 */
public final class TaskThread extends Seat implements Role {
  private static final int CHECKPOINTS_PER_TURN = 256;

  /** Whether the {@code toThread} call that started this, however indirectly, is still running. */
  private final @Nullable AtomicBoolean callAboveIsRunning;

  final Watcher turn;

  // Baton holder only. Diagnostics peek, and can do with stale values.
  /** The innermost task, which is the one that can run. */
  private TaskState<?> task;

  private int lentTo;
  /** How deep the thread is in code that is not the coroutine's: operators, hooks, other steps. */
  private int outside;

  private boolean pulling;
  private @Nullable Object subscribing;
  private int checkpoints;
  private int suspendingCalls;

  // This thread's alone. Only the thread in run() has one.
  private @Nullable Runnable onInterrupt;

  TaskThread(TaskState<?> first, @Nullable TaskThread creator) {
    super(first.loop, creator);
    this.task = first;
    this.turn = new Turn(first.loop);
    Role role = creator != null ? creator : CURRENT.get();
    if (role instanceof BlockingCall<?> call) {
      this.callAboveIsRunning = call.isRunning;
    } else {
      this.callAboveIsRunning = role instanceof TaskThread above ? above.callAboveIsRunning : null;
    }
  }

  boolean isBeneathRunningCall() {
    return callAboveIsRunning != null && callAboveIsRunning.get();
  }

  /** Returns the task that is running on this thread, or was last. */
  public TaskState<?> task() {
    return task;
  }

  /** Makes the current thread this one until the task has ended. */
  void adoptCurrentThread(Runnable interrupted) {
    Role before = CURRENT.get();
    onInterrupt = interrupted;
    try {
      runHere();
    } finally {
      CURRENT.set(before);
    }
  }

  @Override
  protected void work() {
    CURRENT.set(this);
    task.runBody();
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
      borrower.runBody();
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
    subscribing = pulling ? subscribing : null; // It may hold the last item.
    outside++;
    awaitTurn();
    outside--;
    checkpoints = 0;
  }

  /** A thread that never has to park would otherwise never notice. */
  void pollInterrupt() {
    if (onInterrupt != null && Thread.interrupted()) {
      onInterrupt.run();
    }
  }

  boolean isInCoroutine() {
    return outside == 0;
  }

  /** Until {@link #stepInside}, code runs on this thread that must not suspend. */
  public void stepOutside() {
    outside++;
  }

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

  /** Returns {@link #hasRunLong}. */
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
    protected Seat seat() {
      return TaskThread.this;
    }

    @Override
    protected Place place() {
      return Place.ANYWHERE;
    }

    @Override
    protected void run() {
      throw new AssertionError("A step with a seat is handed the baton, not run.");
    }
  }
}
