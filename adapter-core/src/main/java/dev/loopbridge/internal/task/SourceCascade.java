package dev.loopbridge.internal.task;

import java.util.ArrayDeque;
import java.util.List;

/**
 * Sends cancels to sources that may themselves be bodies awaiting sources. Past a certain depth the
 * outermost call takes over, so a chain of any length is cancelled by the time that it returns.
 */
public final class SourceCascade {
  private static final int MAX_DEPTH = 32;
  private static final ThreadLocal<SourceCascade> CURRENT = new ThreadLocal<>();

  private final ArrayDeque<Source> deferred = new ArrayDeque<>(0);
  private int depth;

  private SourceCascade() {}

  /** Runs a cancel that has come back to the library by way of foreign code. */
  public static void send(Runnable cancel) {
    sendCancels(List.of(Source.cancelledBy(cancel)));
  }

  static void sendCancels(List<Source> sources) {
    if (sources.isEmpty()) {
      return;
    }
    SourceCascade outer = CURRENT.get();
    if (outer != null) {
      outer.sendOrDefer(sources);
      return;
    }
    SourceCascade cascade = new SourceCascade();
    CURRENT.set(cascade);
    try {
      cascade.sendOrDefer(sources);
      while (!cascade.deferred.isEmpty()) {
        cascade.deferred.remove().sendCancel();
      }
    } finally {
      CURRENT.remove();
    }
  }

  private void sendOrDefer(List<Source> sources) {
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
