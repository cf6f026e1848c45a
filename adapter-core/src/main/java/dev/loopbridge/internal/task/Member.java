package dev.loopbridge.internal.task;

/**
 * What has a place in a {@link TaskTree}. A {@link Sweep} calls these under the loop's lock, and
 * each returns whether it is to go on to what is inside the member.
 */
interface Member {
  /** An owner has cancelled something that this lies in. */
  default boolean cancelByOwner(Sweep sweep) {
    return false;
  }

  /**
   * A timeout or a task group has cancelled a block that this lies in.
   *
   * @param begunByBlock false if this lies inside a task of the block, which runs on
   */
  default boolean abandon(Sweep sweep, boolean begunByBlock) {
    return false;
  }

  /** The second half of a cancel, with the baton, for a member that asked the sweep for one. */
  default void finishCancel() {}
}
