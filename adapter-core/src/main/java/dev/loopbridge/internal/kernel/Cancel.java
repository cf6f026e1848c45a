package dev.loopbridge.internal.kernel;

/**
 * A cancel on its way along whatever is being awaited.
 *
 * @param byOwner whether it is made on an owner's behalf. Such a cancel reaches a task at most once
 *     in its life, waits while it is unwinding, and cannot be absorbed by a timeout.
 * @param depth how many nested calls have passed it on
 */
public record Cancel(boolean byOwner, int depth) {
  /** As asyncio's {@code cancel()}. */
  public static final Cancel PLAIN = new Cancel(false, 0);

  public static final Cancel BY_OWNER = new Cancel(true, 0);

  private static final int MAX_DEPTH = 16;

  public Cancel deeper() {
    return new Cancel(byOwner, depth + 1);
  }

  /** Returns whether to go on in the next turn, {@link #afresh}, to spare the stack. */
  public boolean isTooDeep() {
    return depth > MAX_DEPTH;
  }

  public Cancel afresh() {
    return byOwner ? BY_OWNER : PLAIN;
  }
}
