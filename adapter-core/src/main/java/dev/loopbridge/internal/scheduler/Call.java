package dev.loopbridge.internal.scheduler;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** An action that a loop runs once, in its next turn or at a deadline, unless it is cancelled. */
public final class Call extends Step implements Comparable<Call> {
  @SuppressWarnings("UnnecessaryLambda") // Its use must link nothing: see Headroom.
  static final Runnable NOTHING = () -> {};

  private static final AtomicReferenceFieldUpdater<Call, Runnable> ACTION =
      AtomicReferenceFieldUpdater.newUpdater(Call.class, Runnable.class, "action");

  private final Place place;
  // Taken by whoever comes first, to run or to cancel.
  private volatile @Nullable Runnable action;
  // The scheduler among whose timers this waits, if it has a deadline.
  private final @Nullable Scheduler timed;
  final long deadline;
  /** Whether this is a timer of the library's own. */
  final boolean isCheck;
  // Baton holder only. Orders equal deadlines.
  long serial;

  Call(Place place, Runnable action) {
    this(place, action, null, 0, false);
  }

  Call(Place place, Runnable action, @Nullable Scheduler timed, long deadline, boolean isCheck) {
    this.place = place;
    this.action = action;
    this.timed = timed;
    this.deadline = deadline;
    this.isCheck = isCheck;
  }

  /** Returns false if the action has started or was already cancelled. */
  public boolean cancel() {
    if (action == null || ACTION.getAndSet(this, null) == null) {
      return false;
    }
    Scheduler scheduler = timed;
    if (scheduler != null) {
      scheduler.runOrSubmit(Place.ANYWHERE, () -> scheduler.baton.timers().onCancel());
    }
    return true;
  }

  boolean isCancelled() {
    return action == null;
  }

  @Override
  protected Place place() {
    return isCancelled() ? Place.ANYWHERE : place;
  }

  @Override
  protected void run() {
    Runnable taken = ACTION.getAndSet(this, null);
    if (taken != null) {
      taken.run();
    }
  }

  @Override
  public int compareTo(Call other) {
    return deadline == other.deadline
        ? Long.compare(serial, other.serial)
        : Long.compare(deadline, other.deadline);
  }
}
