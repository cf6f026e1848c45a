package dev.loopbridge;

import org.jspecify.annotations.Nullable;

/**
 * Something that a coroutine can wait for. Implement it with a method that itself awaits.
 *
 * @param <T> the result
 */
@FunctionalInterface
public interface Awaitable<T extends @Nullable Object> {
  /**
   * Suspends the calling coroutine until there is a result.
   *
   * @throws Exception the original failure, never a wrapper
   */
  T await() throws Exception;
}
