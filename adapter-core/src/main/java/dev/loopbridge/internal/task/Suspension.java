package dev.loopbridge.internal.task;

import dev.loopbridge.CancelledError;
import dev.loopbridge.internal.scheduler.Headroom;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The ways in which one task gives up its turn. Only that task calls them. */
public final class Suspension {
  private static final long NOT_YET_READ = Long.MIN_VALUE;

  private final TaskState<?> task;

  // Only the task writes it, with or without the baton.
  private long awaitingSince;

  // Baton holder only. Diagnostics accept stale values.
  /** Non-null only while the task is waiting, or has lent its thread. */
  private @Nullable FutureState<?> awaited;

  /** A task further down the chain of those that this one awaits, unless it has ended. */
  private @Nullable TaskState<?> shortcut;

  /** Whether another task has ever waited for this one. If not, no chain of awaits leads here. */
  private boolean isInChain;

  /** What the task passes to {@link #awaitWakeUp}. The caller makes it once, and keeps it here. */
  @Nullable
  FutureState<?> keptWaiter;

  Suspension(TaskState<?> task) {
    this.task = task;
  }

  public @Nullable FutureState<?> awaited() {
    return awaited;
  }

  /** Returns for how many nanoseconds the task has waited for {@link #awaited}. */
  public long timeAwaited() {
    long since = awaitingSince;
    return since == NOT_YET_READ ? 0 : task.loop.clock.now() - since;
  }

  /** Suspends until {@code future} is done, and reads it. A cancel passes to the future. */
  public <V extends @Nullable Object> V await(FutureState<V> future) {
    if (future.isDone() && !task.cancellation.isOverdue()) {
      return read(future);
    }
    beginAwait(future);
    // These are the steps of suspend(), whose compiled frame would add to each waiting task's size.
    TaskThread own = task.thread();
    own.passBaton();
    // No frame that is on the stack here may branch afterwards. When a million tasks suspend before
    // any resumes, the JIT has seen no such branch taken, and each task would be deoptimised.
    own.spinOrPark();
    own.takeBaton();
    return endAwait(future);
  }

  /** As {@link #await}, but lets all that is ready run first even if {@code future} is done. */
  public <V extends @Nullable Object> V awaitYielding(FutureState<V> future) {
    beginAwait(future);
    task.thread().suspend();
    return endAwait(future);
  }

  /** Reads a done future. If one cancel has both ended it and reached this task, it is thrown once. */
  public <V extends @Nullable Object> V read(FutureState<V> done) {
    if (done.endedInCancel()) {
      task.cancellation.takeIfSharedWithWork(done.isFromSource());
    }
    return done.get();
  }

  private void beginAwait(FutureState<?> future) {
    refuseSelf(future);
    if (future instanceof TaskState<?> other && other.loop == task.loop && !other.isDone()) {
      other.suspension.isInChain = true;
    }
    beginWaitFor(future);
    future.add(task.thread().turn);
    task.cancellation.passOnTo(future);
  }

  private void beginWaitFor(FutureState<?> future) {
    task.thread().pollInterrupt();
    task.setPhase(TaskState.Phase.WAITING);
    awaited = future;
    // Reading real time would delay the next task, so noteStartOfWait does that. Virtual time must
    // be read now, before it can jump.
    awaitingSince = task.loop.clock.isReal() ? NOT_YET_READ : task.loop.clock.now();
  }

  void noteStartOfWait() {
    if (awaitingSince == NOT_YET_READ) {
      awaitingSince = task.loop.clock.now();
    }
  }

  private <V extends @Nullable Object> V endAwait(FutureState<V> future) {
    resume();
    boolean cancelled = task.cancellation.mustThrow();
    if (!cancelled) {
      future.markRead();
    }
    Watcher turn = task.thread().turn;
    turn.release();
    turn.aimAt(null);
    if (cancelled) {
      if (future.isPrivate()) {
        future.dropUnread(task.unread());
      }
      task.cancellation.throwIfDue();
    }
    return future.get();
  }

  private void resume() {
    task.setPhase(TaskState.Phase.RUNNING);
    awaited = null;
    shortcut = null;
    task.loop.nextEpoch();
  }

  /** As {@link #await}, for a future that cannot fail. Returns a cancel instead of throwing it. */
  public @Nullable Error awaitCatchingCancel(FutureState<?> future) {
    try {
      await(future);
      return null;
    } catch (CancelledError cancel) {
      return cancel;
    }
  }

  /** Waits for cancelled work, unless this task is cancelled first. Returns that cancel. */
  public @Nullable Error awaitCleanUpOrCancel(Signal over) {
    task.cancellation.setWaitsForCleanUp(true);
    try {
      return awaitCatchingCancel(over);
    } finally {
      task.cancellation.setWaitsForCleanUp(false);
    }
  }

  /** Suspends until the turn after {@code future} is done. Neither reads it nor cancels it. */
  public void awaitDone(FutureState<?> future) {
    Signal done = new Signal(task, future.describe());
    Watcher watcher = future.hold(task, done::fire);
    try {
      await(done);
    } finally {
      watcher.remove();
    }
  }

  /** Waits for cancelled work whatever happens. A cancel that comes meanwhile stays due. */
  public void awaitCleanUp(FutureState<?> work) {
    if (work.isDone()) {
      return;
    }
    Signal done = new Signal(task, work.describe()) {
      @Override
      public boolean cancel(Cancel cancel) {
        return false;
      }
    };
    Watcher watcher = work.hold(task, done::fire);
    task.cancellation.setWaitsForCleanUp(true);
    beginAwait(done);
    task.thread().suspend();
    resume();
    task.cancellation.setWaitsForCleanUp(false);
    watcher.remove();
  }

  /** Suspends until {@code waiter} fires this task's turn. */
  void awaitWakeUp(FutureState<?> waiter) {
    beginWaitFor(waiter);
    task.cancellation.passOnTo(waiter);
    task.thread().suspend();
    resume();
  }

  /** Throws if waiting for {@code future} would be waiting for this very task. */
  public void refuseSelf(FutureState<?> future) {
    if (future.needs(task)) {
      String through = future == task ? "" : ", through " + future.describe();
      throw new IllegalStateException(task.name() + " cannot await itself" + through
          + ": it would never end. Await it from another task, or use addDoneCallback.");
    }
  }

  /** Returns whether this task is {@code running}, or waits for it by way of other tasks. */
  boolean leadsTo(TaskState<?> running) {
    return task == running || (running.suspension.isInChain && endOfChain() == running);
  }

  /** Returns the task at the end of the chain in which this one awaits the next, and so on. */
  private TaskState<?> endOfChain() {
    TaskState<?> last = task;
    for (TaskState<?> next = nextInChain(); next != null; next = next.suspension.nextInChain()) {
      last = next;
    }
    // A task that awaits another cannot resume before that one ends, so the shortcut stays true.
    for (TaskState<?> link = task; link != last && link != null; ) {
      TaskState<?> next = link.suspension.nextInChain();
      link.suspension.shortcut = last;
      link = next;
    }
    return last;
  }

  private @Nullable TaskState<?> nextInChain() {
    if (shortcut != null && !shortcut.isDone()) {
      return shortcut;
    }
    if (task.phase() == TaskState.Phase.LENDING) {
      return task.thread().task();
    }
    return awaited instanceof TaskState<?> next && next.loop == task.loop && !next.isDone()
        ? next
        : null;
  }

  /** Runs the body of {@code borrower} on this task's thread, as if awaiting {@code wait}. */
  void lendThread(TaskState<?> borrower, FutureState<?> wait) {
    task.setPhase(TaskState.Phase.LENDING);
    borrower.suspension.isInChain = true;
    awaited = wait;
    try {
      task.thread().lendTo(borrower);
    } finally {
      resume();
    }
  }

  /** Lets all that is ready run first, as {@code sleep(ZERO)} does. */
  public void yieldTurn() {
    task.thread().beforeUsersYield();
    passTurn();
    task.cancellation.throwIfDue();
  }

  private void passTurn() {
    TaskThread own = task.thread();
    own.pollInterrupt();
    task.setPhase(TaskState.Phase.WAITING);
    own.turn.fire();
    own.suspend();
    resume();
  }

  /** Suspends for a while, whatever happens. */
  void pause(Duration length) {
    task.setPhase(TaskState.Phase.WAITING);
    task.loop.scheduleInternal(task.loop.clock.after(length), task.thread().turn::fire);
    task.thread().suspend();
    resume();
  }

  /** Throws a cancel that is due, and now and then yields: for calls that may never suspend. */
  public void checkpoint() {
    if (task.thread().countCheckpoint() || task.cancellation.mayBeDue()) {
      task.cancellation.throwIfDue();
      yieldIfLongRunning();
    }
  }

  /** For calls that must not suspend. The next await, even of a done future, yields for them. */
  public void checkpointWithoutYield() {
    task.thread().countCheckpoint();
    task.cancellation.throwIfDue();
  }

  public void yieldIfLongRunning() {
    if (task.thread().hasRunLong()) {
      yieldOnOwnAccord();
      task.cancellation.throwIfDue();
    }
  }

  /** For a caller that holds an item. Returns true where {@link #checkpoint} would throw. */
  public boolean checkpointWithoutThrow() {
    if (task.thread().countCheckpoint()) {
      yieldOnOwnAccord();
    }
    return task.cancellation.mustThrow();
  }

  private void yieldOnOwnAccord() {
    Headroom.ensure();
    task.thread().beforeOwnYield();
    passTurn();
  }
}
