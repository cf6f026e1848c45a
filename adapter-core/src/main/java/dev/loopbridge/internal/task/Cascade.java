package dev.loopbridge.internal.task;

import java.util.ArrayDeque;
import java.util.List;

/**
 * Sends cancels to sources that may themselves be bodies awaiting sources. Past a certain depth the
 * outermost call takes over, so a chain of any length is cancelled by the time that it returns.
 */
public final class Cascade {
  private static final int MAX_DEPTH = 32;
  private static final ThreadLocal<Cascade> CURRENT = new ThreadLocal<>();

  private final ArrayDeque<Source> deferred = new ArrayDeque<>(0);
  private int depth;

  private Cascade() {}

  /** As {@link #cancelAll}, for a cancel that has come back to a future by way of foreign code. */
  public static void cancel(FutureState<?> future) {
    cancelAll(List.of(new Source() {
      @Override
      public boolean silence() {
        return true;
      }

      @Override
      public void sendCancel() {
        future.cancel();
      }
    }));
  }

  static void cancelAll(List<Source> sources) {
    if (sources.isEmpty()) {
      return;
    }
    Cascade outer = CURRENT.get();
    if (outer != null) {
      outer.send(sources);
      return;
    }
    Cascade cascade = new Cascade();
    CURRENT.set(cascade);
    try {
      cascade.send(sources);
      while (!cascade.deferred.isEmpty()) {
        cascade.deferred.remove().sendCancel();
      }
    } finally {
      CURRENT.remove();
    }
  }

  private void send(List<Source> sources) {
    if (depth == MAX_DEPTH) {
      deferred.addAll(sources);
      return;
    }
    depth++;
    try {
      sources.forEach(Source::sendCancel);
    } finally {
      depth--;
    }
  }
}
