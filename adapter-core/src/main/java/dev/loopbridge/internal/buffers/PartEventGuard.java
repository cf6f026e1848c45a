package dev.loopbridge.internal.buffers;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Protects one subscription to Spring's {@code PartEvent}s from two faults of their reader.
 *
 * <p>After a cancel or an error, the reader discards its latest event, even if it has emitted that
 * event or is emitting it. A discard hook would then release the event a second time.
 *
 * <p>A cancel that comes while the event loop is parsing leaks the buffer that is being parsed.
 */
public final class PartEventGuard {
  @GuardedBy("this")
  private @Nullable Object lastEmitted;

  @GuardedBy("this")
  private @Nullable Object lastDiscarded;

  // Written under this monitor. Null until an event has arrived on an event loop.
  private volatile @Nullable Executor eventLoop;

  /** Call this as {@code event} is emitted. Returns false if it has been discarded. */
  public synchronized boolean allowEmit(Object event) {
    if (eventLoop == null) {
      eventLoop = Buffers.currentEventLoop();
    }
    lastEmitted = event;
    return event != lastDiscarded;
  }

  /** Call this as {@code event} is discarded. Returns false if it has been emitted or discarded. */
  public synchronized boolean allowDiscard(Object event) {
    if (event == lastEmitted || event == lastDiscarded) {
      return false;
    }
    lastDiscarded = event;
    return true;
  }

  /** Runs {@code cancel} on the event loop that parses the events, if that loop is known. */
  public void runCancel(Runnable cancel) {
    Executor loop = eventLoop;
    if (loop == null || loop == Buffers.currentEventLoop()) {
      cancel.run();
      return;
    }
    try {
      loop.execute(cancel);
    } catch (RejectedExecutionException shutDown) {
      cancel.run();
    }
  }
}
