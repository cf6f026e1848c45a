package dev.loopbridge;

import dev.loopbridge.internal.scheduler.Headroom;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The limit of a block of {@link Async#withDeadline}, which the block can move. */
public final class Deadline {
  private final Timeout timeout;

  Deadline(Timeout timeout) {
    this.timeout = timeout;
  }

  /**
   * Moves the deadline to {@code limit} from now. Null is no limit.
   *
   * @return false, and does nothing, if the deadline has struck or its block has ended
   * @throws IllegalStateException unless called by a task or callback of the block's loop
   */
  public boolean reschedule(@Nullable Duration limit) {
    Headroom.ensure();
    return timeout.reschedule(limit);
  }
}
