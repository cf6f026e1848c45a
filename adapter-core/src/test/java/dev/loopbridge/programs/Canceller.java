package dev.loopbridge.programs;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Something that can cancel the code inside it, or that keeps cancels out. The programs cannot see
 * the library decide, so each knows two bounds: from when it may have cancelled, and from when it
 * must have. Times are nanoseconds on the run's clock.
 */
final class Canceller {
  static final long NEVER = Long.MAX_VALUE;

  enum Sort {
    /** Its cancel reaches all tasks inside. It may also pass on one from further out. */
    OWNER,
    /** As an owner to a group's children or a concurrent map's calls, but with a plain cancel. */
    SIBLING,
    /** Its cancel reaches the block's task, and whatever that awaits. */
    PLAIN,
    BARRIER;

    boolean reachesAllTasks() {
      return this == OWNER || this == SIBLING;
    }
  }

  final Sort sort;
  final Canceller outer;
  /** The task whose block this is. */
  final Object task;

  /** For a scope: what to do as its body ends. Its loop's alone. */
  final List<Runnable> atEnd = new ArrayList<>(0);

  private final BooleanSupplier holds;
  private volatile long mayFrom = NEVER;
  private volatile long mustFrom = NEVER;

  Canceller(Sort sort, Canceller outer, Object task, BooleanSupplier holds) {
    this.sort = sort;
    this.outer = outer;
    this.task = task;
    this.holds = holds;
  }

  /** Returns whether this is a barrier that no cancel can pass just now. */
  boolean blocks() {
    return holds.getAsBoolean();
  }

  void allow() {
    allowFrom(0);
  }

  void allowFrom(long time) {
    mayFrom = time;
  }

  void expectFrom(long time) {
    mustFrom = time;
  }

  boolean hasOwnCause(long now) {
    return mayFrom <= now;
  }

  boolean mayHaveCancelled(long now) {
    if (hasOwnCause(now)) {
      return true;
    }
    for (Canceller at = outer;
        sort.reachesAllTasks() && at != null && !at.blocks();
        at = at.outer) {
      if (at.hasOwnCause(now)) {
        return true;
      }
    }
    return false;
  }

  /** An owner's cancel is certain at once; a timer's only when its moment has passed. */
  boolean mustHaveCancelled(long now) {
    return sort.reachesAllTasks() ? mustFrom <= now : mustFrom < now;
  }
}
