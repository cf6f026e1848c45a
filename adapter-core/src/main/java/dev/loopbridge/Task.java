package dev.loopbridge;

import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Unchecked;
import org.jspecify.annotations.Nullable;

/**
 * A coroutine that runs beside its creator, taking turns with the other tasks of its loop.
 *
 * @param <T> the value
 */
public final class Task<T extends @Nullable Object> extends Future<T> {
  private Task(Fiber<T> fiber) {
    super(fiber);
  }

  /** Returns the one task of {@code fiber}. Called before it starts, or by the fiber itself. */
  static <T extends @Nullable Object> Task<T> of(Fiber<T> fiber) {
    if (fiber.handle == null) {
      fiber.handle = new Task<>(fiber);
    }
    return Unchecked.cast(fiber.handle);
  }

  /** Returns the name that this task was given, or else one like {@code Task-7}. */
  public String name() {
    return fiber().name();
  }

  Fiber<T> fiber() {
    return (Fiber<T>) cell;
  }

  @Override
  public String toString() {
    return "Task[" + name() + ", " + state() + "]";
  }
}
