package dev.loopbridge;

/**
 * Thrown in a task that is cancelled, once for each cancel, and to whoever awaits a cancelled
 * future. It is an {@link Error} so that {@code catch (Exception e)} cannot swallow it. Clean up in
 * {@code finally}, under {@link Async#uncancellable} if that must finish. If you catch it, throw it
 * again.
 *
 * <p>It has no stack trace: a cancel is no fault, and a million may come at once.
 */
public final class CancelledError extends Error {
  private static final long serialVersionUID = 1L;

  /** Creates one. Throwing it from a task's body leaves the task cancelled. */
  public CancelledError() {
    super("cancelled", null, true, false);
  }
}
