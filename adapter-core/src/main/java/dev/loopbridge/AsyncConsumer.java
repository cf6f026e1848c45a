package dev.loopbridge;

import org.jspecify.annotations.Nullable;

/**
 * An action that may suspend.
 *
 * @param <T> the argument
 */
@FunctionalInterface
public interface AsyncConsumer<T extends @Nullable Object> {
  /** Acts on {@code item}. */
  void accept(T item) throws Exception;
}
