package dev.loopbridge;

import org.jspecify.annotations.Nullable;

/**
 * How a future ended.
 *
 * @param <T> the value
 */
public sealed interface Outcome<T extends @Nullable Object> {
  /**
   * It ended with a value.
   *
   * @param <T> the value's type
   * @param value the value, which may be null
   */
  record Success<T extends @Nullable Object>(T value) implements Outcome<T> {}

  /**
   * It failed or was cancelled.
   *
   * @param <T> the type of the value that it would have had
   * @param error the failure, a {@link CancelledError} if it was cancelled
   */
  record Failure<T extends @Nullable Object>(Throwable error) implements Outcome<T> {}
}
