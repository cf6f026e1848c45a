package dev.loopbridge.internal.scheduler;

import org.jspecify.annotations.Nullable;

/** An entry of a loop's ready queue. It is in at most one queue at a time. */
public abstract class Step {
  // The inbox's link, then the ready queue's.
  @Nullable
  Step next;

  /** The call that waits for this step, if any. Set by whoever queues the step. */
  @Nullable
  CausedWork cause;

  /** Returns who gets the baton at this step, or null if the holder is to run it. */
  protected @Nullable LoopThread nextHolder() {
    return null;
  }

  protected abstract RunOn runOn();

  protected abstract void run();
}
