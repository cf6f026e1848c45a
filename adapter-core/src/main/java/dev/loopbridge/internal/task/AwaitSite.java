package dev.loopbridge.internal.task;

import dev.loopbridge.internal.scheduler.Library;

/** Suppressed in a publisher's failure, to show the code that awaited the publisher. */
public final class AwaitSite extends Exception {
  private static final long serialVersionUID = 1L;

  private AwaitSite() {
    super("awaited here");
  }

  /** Adds the current stack to {@code error}, once: a cached exception must not grow for ever. */
  public static Throwable addTo(Throwable error) {
    if (Library.ALL.isComposite(error)) {
      return error;
    }
    synchronized (error) {
      for (Throwable suppressed : error.getSuppressed()) {
        if (suppressed instanceof AwaitSite) {
          return error;
        }
      }
      error.addSuppressed(new AwaitSite());
      return error;
    }
  }
}
