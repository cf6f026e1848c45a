package dev.loopbridge;

import org.jspecify.annotations.Nullable;

/**
 * A function that may suspend.
 *
 * @param <T> the argument
 * @param <R> the result
 */
@FunctionalInterface
public interface AsyncFunction<T extends @Nullable Object, R extends @Nullable Object> {
  /** Returns the result for {@code item}. */
  R apply(T item) throws Exception;
}
