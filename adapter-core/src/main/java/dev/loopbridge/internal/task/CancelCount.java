package dev.loopbridge.internal.task;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * asyncio's count of the cancels of a task that no timeout or group has withdrawn. Each {@code
 * uncancellable} block has its own. Baton holder only.
 */
final class CancelCount {
  private final @Nullable CancelCount outer;
  private final Duration graceLeft;

  private int value;
  /** Whether one is to be thrown at the next suspension, as nothing that was awaited took it. */
  private boolean pending;

  private Cancel kind = Cancel.PLAIN;
  private int lastEpoch = -1;

  CancelCount() {
    this(null, Duration.ZERO);
  }

  private CancelCount(@Nullable CancelCount outer, Duration graceLeft) {
    this.outer = outer;
    this.graceLeft = graceLeft;
  }

  /** Returns the count for an uncancellable block, which keeps what is left of the ten seconds. */
  CancelCount nest(Duration left) {
    return new CancelCount(this, left);
  }

  @Nullable
  CancelCount outer() {
    return outer;
  }

  CancelCount outermost() {
    CancelCount count = this;
    while (count.outer != null) {
      count = count.outer;
    }
    return count;
  }

  Duration graceLeft() {
    return graceLeft;
  }

  int value() {
    return value;
  }

  void add(int cancels) {
    value += cancels;
  }

  /** Counts {@code cancel}, and returns whether no task has run since the last one. */
  boolean addAt(int epoch, Cancel cancel) {
    boolean repeated = epoch == lastEpoch;
    lastEpoch = epoch;
    kind = cancel.kind() == Cancel.Kind.BY_BLOCK ? Cancel.BY_BLOCK : Cancel.PLAIN;
    value++;
    return repeated;
  }

  /** Takes back a block's cancel. With no more than {@code seen} left, none is pending. */
  void withdraw(int seen) {
    if (--value <= seen) {
      pending = false;
    }
  }

  /** Returns the latest cancel, to pass on if it is pending. */
  Cancel kind() {
    return kind;
  }

  boolean isPending() {
    return pending;
  }

  void setPending(boolean now) {
    pending = now;
  }
}
