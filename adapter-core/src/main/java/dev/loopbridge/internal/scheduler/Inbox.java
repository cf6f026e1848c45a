package dev.loopbridge.internal.scheduler;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The steps that other threads have posted, and whether anyone holds the baton, in one word. So a
 * post either finds a holder, who cannot let go without seeing it, or takes the baton itself.
 */
final class Inbox {
  private static final Step IDLE = new Action(RunOn.ANY_THREAD, Action.NOTHING);
  private static final AtomicReferenceFieldUpdater<Inbox, Step> TOP =
      AtomicReferenceFieldUpdater.newUpdater(Inbox.class, Step.class, "top");

  // IDLE, or else the baton is held and this is a stack of steps, newest first.
  private volatile @Nullable Step top = IDLE;

  /**
   * Posts {@code step} to the holder and returns true, or, if the loop is idle, takes the baton and
   * returns false, leaving the step with the caller.
   */
  boolean postOrTakeBaton(Step step) {
    while (true) {
      Step seen = top;
      boolean idle = seen == IDLE;
      step.next = idle ? null : seen;
      if (TOP.compareAndSet(this, seen, idle ? null : step)) {
        return !idle;
      }
    }
  }

  /** Takes the baton of a loop that no other thread knows of yet. */
  void takeBaton() {
    TOP.lazySet(this, null);
  }

  boolean isIdle() {
    return top == IDLE;
  }

  /** Returns whether work has been posted, as opposed to mere waits. */
  boolean hasSteps() {
    Step seen = top;
    while (seen instanceof Wait) {
      seen = seen.next;
    }
    return seen != null && seen != IDLE;
  }

  /** Removes all steps and returns them chained, oldest first. Baton holder only. */
  @Nullable
  Step drain() {
    if (top == null) {
      return null;
    }
    Step oldest = null;
    Step step = TOP.getAndSet(this, null);
    while (step != null) {
      Step older = step.next;
      step.next = oldest;
      oldest = step;
      step = older;
    }
    return oldest;
  }

  /** Lets go of the baton, unless a step has arrived. Baton holder only. */
  boolean tryRelease() {
    return TOP.compareAndSet(this, null, IDLE);
  }
}
