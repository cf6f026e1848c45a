package dev.loopbridge;

import dev.loopbridge.internal.scheduler.Unchecked;
import org.jspecify.annotations.Nullable;

/**
 * A body that has not started, and that may suspend once it has. Awaiting it runs it in the
 * caller's task; {@link Async#createTask(Coroutine)} runs it in a task of its own. Each use runs it
 * anew.
 *
 * @param <T> the result
 */
@FunctionalInterface
public interface Coroutine<T extends @Nullable Object> extends Awaitable<T> {
  /** A body with no result. */
  @FunctionalInterface
  interface OfVoid {
    /** Runs the body in the caller's task. */
    void await() throws Exception;

    /** Returns this body as one whose result is null. */
    default Coroutine<@Nullable Void> asCoroutine() {
      return () -> {
        await();
        return Unchecked.cast(null);
      };
    }
  }
}
