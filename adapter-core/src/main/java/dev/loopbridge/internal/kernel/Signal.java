package dev.loopbridge.internal.kernel;

import org.jspecify.annotations.Nullable;

/** A private cell that only wakes its task. */
public class Signal extends Cell<@Nullable Void> {
  private final String description;

  /** {@code description} completes "awaits ..." in a task dump. */
  public Signal(Fiber<?> waiter, String description) {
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
