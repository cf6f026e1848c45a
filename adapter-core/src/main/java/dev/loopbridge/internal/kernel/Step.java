package dev.loopbridge.internal.kernel;

import org.jspecify.annotations.Nullable;

/** An entry of a loop's ready queue. It is in at most one queue at a time. */
abstract class Step {
  // The inbox's link, then the ready queue's.
  @Nullable
  Step next;

  /** Returns the task that gets the baton at this step, or null if the holder is to run it. */
  @Nullable
  Fiber<?> fiber() {
    return null;
  }

  abstract Place place();

  abstract void run();
}
