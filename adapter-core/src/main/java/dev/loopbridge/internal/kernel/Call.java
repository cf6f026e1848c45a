package dev.loopbridge.internal.kernel;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** An action that a loop runs once, in its next turn or at a deadline, unless it is cancelled. */
public final class Call extends Step implements Comparable<Call> {
  private static final AtomicReferenceFieldUpdater<Call, Runnable> ACTION =
      AtomicReferenceFieldUpdater.newUpdater(Call.class, Runnable.class, "action");

  private final Place place;
  // Taken by whoever comes first, to run or to cancel.
  private volatile @Nullable Runnable action;
  // The loop among whose timers this waits, if it has a deadline.
  private final @Nullable Loop timed;
  final long deadline;
  // Baton holder only. Orders equal deadlines.
  long serial;

  Call(Place place, Runnable action) {
    this(place, action, null, 0);
  }

  Call(Place place, Runnable action, @Nullable Loop timed, long deadline) {
    this.place = place;
    this.action = action;
    this.timed = timed;
    this.deadline = deadline;
  }

  /** Returns false if the action has started or was already cancelled. */
  public boolean cancel() {
    if (action == null || ACTION.getAndSet(this, null) == null) {
      return false;
    }
    Loop loop = timed;
    if (loop != null) {
      loop.runOrSubmit(Place.ANYWHERE, () -> loop.baton.timers().remove(this));
    }
    return true;
  }

  boolean isCancelled() {
    return action == null;
  }

  @Override
  Place place() {
    return isCancelled() ? Place.ANYWHERE : place;
  }

  @Override
  void run() {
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
