package dev.loopbridge.internal.task;

import org.jspecify.annotations.Nullable;

/**
 * Whatever has a position in a {@link TaskTree}. A walk of the tree calls these methods, with the
 * loop's lock held, so they must run no user code.
 */
interface Member {
  /** An owner has cancelled something that this lies in. Returns whether to go on inside this. */
  default boolean cancelByOwner(Sweep sweep) {
    return false;
  }

  /**
   * A timeout or a task group has cancelled a block that this lies in. Returns whether to go on
   * inside this.
   *
   * @param begunByBlock false if this lies inside a task of the block, which runs on
   */
  default boolean abandon(Sweep sweep, boolean begunByBlock) {
    return false;
  }

  /** The second half of a cancel, for a member that asked the sweep for one. Runs with the baton. */
  default void finishCancel() {}

  /** {@code shield} has taken the work around this away from the owner {@code former}. */
  default void changeOwner(Owner former, @Nullable Owner next) {}

  /** Returns whether this is a clean-up that any block around it must wait for. */
  default boolean holdsBlockOpen() {
    return false;
  }
}
