package dev.loopbridge.internal.task;

import dev.loopbridge.internal.scheduler.Headroom;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The ways in which one task gives up its turn. Only that task calls them. */
public final class Suspension {
  private final TaskState<?> task;

  // Baton holder only. Diagnostics peek, and can do with stale values.
  /** Non-null only while the task is waiting, or has lent its thread. */
  private @Nullable FutureState<?> awaited;

  private long awaitingSince;
  /** A task further down the chain of those that this one awaits, unless it has ended. */
  private @Nullable TaskState<?> shortcut;

  /** Whether another task has ever waited for this one. If not, no chain leads here. */
  private boolean isInChain;

  Suspension(TaskState<?> task) {
    this.task = task;
  }

  public @Nullable FutureState<?> awaited() {
    return awaited;
  }

  public long awaitingSince() {
    return awaitingSince;
  }

  /** Suspends until {@code future} is done, and reads it. A cancel passes to the future. */
  public <V extends @Nullable Object> V await(FutureState<V> future) {
    if (future.isDone() && !task.cancellation.isOverdue()) {
      return read(future);
    }
    beginAwait(future);
    // No frame that is on the stack here may branch afterwards. When a million tasks suspend before
    // any resumes, the JIT has seen no such branch taken, and each task would be deoptimised.
    task.thread().suspend();
    return endAwait(future);
  }

  /** Reads a done future. If a cancel has ended it and is due here too, one throw does for both. */
  public <V extends @Nullable Object> V read(FutureState<V> done) {
    if (done.endedInCancel()) {
      task.cancellation.takeIfSharedWithWork(done.isFromPublisher());
    }
    return done.get();
  }

  private void beginAwait(FutureState<?> future) {
    refuseSelf(future);
    TaskThread own = task.thread();
    own.pollInterrupt();
    if (future instanceof TaskState<?> other && other.loop == task.loop && !other.isDone()) {

      other.suspension.isInChain = true;
    }
    task.setPhase(TaskState.Phase.WAITING);
    awaited = future;
    awaitingSince = task.loop.clock.now();
    future.add(own.turn);
    task.cancellation.passOnTo(future);
  }

  private <V extends @Nullable Object> V endAwait(FutureState<V> future) {
    resume();
    boolean cancelled = task.cancellation.isPending();
    if (!cancelled) {
      future.markRead();
    }
    Watcher turn = task.thread().turn;
    turn.release();
    turn.aimAt(null);
    if (cancelled && future.isPrivate()) {
      future.dropUnread(task.unread());
    }
    if ((cancelled && task.cancellation.take()) || future.isCancelled()) {
      throw PublicTypes.get().newCancelledError();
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
    } catch (Error error) {
      if (PublicTypes.get().isCancelledError(error)) {
        return error;
      }
      throw error;
    }
  }

  /** As {@link #awaitCatchingCancel}, for work that has been cancelled and is cleaning up. */
  public @Nullable Error awaitCancelledWork(Signal over) {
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
    Signal done = Signal.uncancellable(task, work.describe());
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
    task.thread().pollInterrupt();
    task.setPhase(TaskState.Phase.WAITING);
    awaited = waiter;
    awaitingSince = task.loop.clock.now();
    task.cancellation.passOnTo(waiter);
    task.thread().suspend();
    resume();
  }

  /** Throws if waiting for {@code future} would be waiting for this very task. */
  public void refuseSelf(FutureState<?> future) {
    if (future.needs(task)) {
      throw Misuse.awaitsItself(task, future);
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

  /** Runs the new task {@code callee} to its end on this thread, as if starting and awaiting it. */
  @SuppressWarnings("GuardedBy")
  public void call(TaskState<?> callee) {
    synchronized (task.loop.lock) {
      callee.inherit(task, false);
    }
    callee.runOnThreadOf(task, callee);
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
    task.throwIfCancelled();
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
    task.loop.scheduleCheck(task.loop.clock.after(length), task.thread().turn::fire);
    task.thread().suspend();
    resume();
  }

  /** Throws a cancel that is due, and now and then yields: for calls that may never suspend. */
  public void checkpoint() {
    if (task.thread().countCheckpoint() || task.cancellation.isAlert()) {
      throwOrYield();
    }
  }

  private void throwOrYield() {
    task.throwIfCancelled();
    yieldIfLongRunning();
  }

  /** For calls that must not suspend. The next await, even of a done future, yields for them. */
  public void checkpointWithoutYield() {
    task.thread().countCheckpoint();
    task.throwIfCancelled();
  }

  public void yieldIfLongRunning() {
    if (task.thread().hasRunLong()) {
      yieldOnOwnAccord();
      task.throwIfCancelled();
    }
  }

  /** A checkpoint for a caller that holds an item, and so must not throw: whether a cancel is due. */
  public boolean checkpointInSource() {
    if (task.thread().countCheckpoint()) {
      yieldOnOwnAccord();
    }
    return task.cancellation.isPending();
  }

  private void yieldOnOwnAccord() {
    Headroom.ensure();
    task.thread().beforeOwnYield();
    passTurn();
  }
}
