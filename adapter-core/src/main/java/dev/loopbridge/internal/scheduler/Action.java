package dev.loopbridge.internal.scheduler;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** An action that a loop runs once, in its next turn or at a deadline, unless it is cancelled. */
public final class Action extends Step implements Comparable<Action> {
  // Created early: linking a lambda during a hand-off can overflow the stack.
  @SuppressWarnings("UnnecessaryLambda")
  static final Runnable NOTHING = () -> {};

  private static final AtomicReferenceFieldUpdater<Action, Runnable> ACTION =
      AtomicReferenceFieldUpdater.newUpdater(Action.class, Runnable.class, "action");

  private final RunOn runOn;
  // Taken by whoever comes first, to run or to cancel.
  private volatile @Nullable Runnable action;
  // Null unless this is a timer.
  private final @Nullable Scheduler timed;
  final long deadline;
  /** Whether this is a timer of the library's own. */
  final boolean isInternal;
  // Baton holder only. Orders equal deadlines.
  long serial;

  Action(RunOn runOn, Runnable action) {
    this(runOn, action, null, 0, false);
  }

  Action(
      RunOn runOn, Runnable action, @Nullable Scheduler timed, long deadline, boolean isInternal) {
    this.runOn = runOn;
    this.action = action;
    this.timed = timed;
    this.deadline = deadline;
    this.isInternal = isInternal;
  }

  /** Returns false if the action has started or was already cancelled. */
  public boolean cancel() {
    if (action == null || ACTION.getAndSet(this, null) == null) {
      return false;
    }
    Scheduler scheduler = timed;
    if (scheduler != null) {
      scheduler.runOrSubmit(RunOn.ANY_THREAD, () -> scheduler.baton.timers().onCancel());
    }
    return true;
  }

  boolean isCancelled() {
    return action == null;
  }

  @Override
  protected RunOn runOn() {
    return isCancelled() ? RunOn.ANY_THREAD : runOn;
  }

  @Override
  protected void run() {
    Runnable taken = ACTION.getAndSet(this, null);
    if (taken != null) {
      taken.run();
    }
  }

  @Override
  public int compareTo(Action other) {
    return deadline == other.deadline
        ? Long.compare(serial, other.serial)
        : Long.compare(deadline, other.deadline);
  }
}
