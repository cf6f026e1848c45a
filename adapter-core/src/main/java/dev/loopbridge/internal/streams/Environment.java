package dev.loopbridge.internal.streams;

import dev.loopbridge.internal.kernel.Fiber;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a subscriber passes to the tasks that serve it: Reactor's Context. */
public interface Environment {
  /** Returns the hook for items that are not delivered, which must not throw, if there is one. */
  @Nullable
  Consumer<Object> discardHook();

  static @Nullable Environment of(Fiber<?> fiber) {
    return (Environment) fiber.context;
  }

  /** Returns the hook of {@code environment}, made unable to suspend the task that runs it. */
  static @Nullable Consumer<Object> discarder(@Nullable Environment environment) {
    Consumer<Object> hook = environment == null ? null : environment.discardHook();
    return hook == null ? null : item -> Fiber.runOutside(() -> hook.accept(item));
  }

  static void discard(@Nullable Environment environment, @Nullable Object item) {
    Consumer<Object> discarder = item == null ? null : discarder(environment);
    if (discarder != null) {
      discarder.accept(item);
    }
  }
}
