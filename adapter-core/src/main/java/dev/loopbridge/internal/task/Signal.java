package dev.loopbridge.internal.task;

import org.jspecify.annotations.Nullable;

/** A private future that only wakes its task. */
public class Signal extends FutureState<@Nullable Void> {
  private final String description;

  /** {@code description} completes "awaits ..." in a task dump. */
  public Signal(TaskState<?> waiter, String description) {
    super(waiter.loop, null);
    this.description = description;
  }

  /** Returns a signal that refuses a cancel, so that its task is thrown that only once it fires. */
  public static Signal uncancellable(TaskState<?> waiter, String description) {
    return new Signal(waiter, description) {
      @Override
      public boolean cancel(Cancel cancel) {
        return false;
      }
    };
  }

  public final void fire() {
    complete(null);
  }

  @Override
  public final String describe() {
    return description;
  }
}
