package dev.loopbridge.spring.internal;

import org.jspecify.annotations.Nullable;

/**
 * Says that a method cannot work as it is declared. That is a mistake in the program and no outage,
 * so resilience4j's annotations neither count it, retry it, nor hide it behind a fallback.
 */
public final class RefusedCallException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  public RefusedCallException(String message) {
    super(message);
  }

  public RefusedCallException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
