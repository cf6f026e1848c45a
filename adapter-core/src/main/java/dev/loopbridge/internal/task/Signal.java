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

  public final void fire() {
    complete(null);
  }

  @Override
  public final String describe() {
    return description;
  }
}
