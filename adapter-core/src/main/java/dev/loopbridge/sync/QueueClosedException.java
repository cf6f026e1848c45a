package dev.loopbridge.sync;

import org.jspecify.annotations.Nullable;

/** Thrown by a closed {@link AsyncQueue} to whoever adds an item, or waits for one in vain. */
public final class QueueClosedException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  QueueClosedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
