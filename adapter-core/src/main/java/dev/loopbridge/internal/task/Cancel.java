package dev.loopbridge.internal.task;

import dev.loopbridge.CancelledError;
import java.util.concurrent.CancellationException;

/**
 * A cancel on its way along whatever is being awaited.
 *
 * @param depth how many nested calls have passed it on
 */
public record Cancel(Kind kind, int depth) {
  /** Who made a cancel. */
  public enum Kind {
    /** A call of {@code cancel()}, as in asyncio. */
    PLAIN,
    /** A timeout or a task group. As a plain cancel, but each task abandons its work. */
    BY_BLOCK,
    /** A subscriber, a failed body, {@code close}, {@code zip} or {@code race}. */
    BY_OWNER
  }

  public static final Cancel PLAIN = new Cancel(Kind.PLAIN, 0);
  public static final Cancel BY_BLOCK = new Cancel(Kind.BY_BLOCK, 0);
  public static final Cancel BY_OWNER = new Cancel(Kind.BY_OWNER, 0);

  private static final int MAX_DEPTH = 16;

  /** Returns {@code error} as it leaves the library, where a cancel is a CancellationException. */
  public static Throwable forOutsiders(Throwable error) {
    return error instanceof CancelledError
        ? new CancellationException("The work was cancelled.").initCause(error)
        : error;
  }

  public Cancel deeper() {
    return new Cancel(kind, depth + 1);
  }

  /** Returns whether to go on in the next turn, {@link #afresh}, to spare the stack. */
  public boolean isTooDeep() {
    return depth > MAX_DEPTH;
  }

  public Cancel afresh() {
    return new Cancel(kind, 0);
  }
}
