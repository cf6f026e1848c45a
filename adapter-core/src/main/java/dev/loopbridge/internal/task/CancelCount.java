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
  /** How many are to be thrown at the next suspension, as nothing that was awaited took them. */
  private int pending;

  /** How many throws there have been. Each stands for all the cancels that were pending. */
  private int round;

  private int pendingInLastRound;
  private Cancel latest = Cancel.PLAIN;
  private int lastEpoch = -1;

  CancelCount() {
    this(null, Duration.ZERO);
  }

  private CancelCount(@Nullable CancelCount outer, Duration graceLeft) {
    this.outer = outer;
    this.graceLeft = graceLeft;
  }

  /** Returns the count for an uncancellable block. It notes what is left of the task's ten seconds. */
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

  void addPosted(int cancels) {
    value += cancels;
    pending += cancels;
  }

  /** Counts {@code cancel}, and returns whether no task has run since the last one. */
  boolean addAt(int epoch, Cancel cancel) {
    boolean repeated = epoch == lastEpoch;
    lastEpoch = epoch;
    latest = cancel.kind() == Cancel.Kind.BY_BLOCK ? Cancel.BY_BLOCK : Cancel.PLAIN;
    value++;
    return repeated;
  }

  /** Takes back a block's cancel, which became pending in the round {@code pendingIn}, if at all. */
  void withdraw(int pendingIn) {
    if (--value == 0) {
      pending = 0;
    } else if (pendingIn == round && pending > 0) {
      pending--;
    }
  }

  /** Returns the latest cancel, to pass on if it is pending. */
  Cancel latest() {
    return latest;
  }

  boolean isPending() {
    return pending > 0;
  }

  int pending() {
    return pending;
  }

  int round() {
    return round;
  }

  void addPending() {
    pending++;
  }

  void takePending() {
    pendingInLastRound = pending;
    pending = 0;
    round++;
  }

  void undoTake() {
    pending += pendingInLastRound;
    round--;
  }
}
