package dev.loopbridge.internal.kernel;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * A body together with all the work that it starts. It ends when they all have, and fails if the
 * body fails or if nobody retrieves the failure of any of that work.
 */
public final class Scope {
  /** Hears of a scope's end, once, on a thread of its loop that serves no other subscription. */
  public interface Listener {
    /** Takes null for success, and a {@code CancelledError} if the scope was cancelled. */
    void onEnd(@Nullable Throwable error);

    /** Called earlier, when the body itself has ended, even if it never started. */
    default void onBodyEnd() {}
  }

  private final Fiber<?> body;
  private final Listener listener;

  // Under the loop's lock.
  boolean cancelled;
  private boolean ended;
  private boolean keepsFailure;
  private @Nullable Set<Ledger.Entry> failures;

  // Baton holder only.
  private @Nullable Throwable failure;

  /** Takes a task that has not been started. */
  public Scope(Fiber<?> body, Listener listener) {
    this.body = body;
    this.listener = listener;
    body.scope = this;
    body.owner = body;
  }

  /**
   * Starts the body, as part of {@code parent} if there is one.
   *
   * @throws RejectedExecutionException if the loop is closed
   */
  public void start(@Nullable Fiber<?> parent) {
    if (parent != null) {
      body.own.classLoader = parent.own.classLoader;
    }
    Ring ring = body.loop.ring;
    synchronized (ring) {
      ring.admit(body, parent, true);
      if (cancelled) {
        body.markDue();
      }
    }
    body.queueFirstTurn();
  }

  /** Cancels the body and its work, from any thread, and their sources before it returns. */
  public void cancel() {
    synchronized (body.loop.ring) {
      cancelled = true;
    }
    body.cancelWithWork();
  }

  void bodyEnded() {
    listener.onBodyEnd();
    if (!body.isSuccess()) {
      failure = body.isCancelled() ? null : body.error();
      cancel();
    }
  }

  /** Under the loop's lock: whether the body has ended and its work is being waited for. */
  boolean isJudging() {
    return body.isDone() && !ended;
  }

  /** Under the loop's lock: the unread failures that count against this scope, oldest first. */
  Set<Ledger.Entry> failures() {
    if (failures == null) {
      failures = new LinkedHashSet<>();
    }
    return failures;
  }

  /** Under the loop's lock: returns true for the first such failure whose future is collected. */
  boolean keepsCollected(Ledger.Entry entry) {
    boolean keeps = !keepsFailure && !ended && failures().contains(entry);
    keepsFailure |= keeps;
    return keeps;
  }

  private @Nullable Throwable claimFailure() {
    if (failures != null) {
      for (Ledger.Entry entry : failures) {
        Throwable unread = entry.claimUnwatchedFailure();
        if (unread != null) {
          return unread;
        }
      }
    }
    return null;
  }

  /** Fails the scope, or ends it, if the time has come. */
  void advance() {
    if (!body.isDone()) {
      return;
    }
    Ring ring = body.loop.ring;
    Ledger ledger = body.ledger();
    boolean failsNow;
    boolean endsNow;
    boolean wasCancelled;
    synchronized (ring) {
      if (ended) {
        return;
      }
      if (!cancelled) {
        failure = claimFailure();
      }
      failsNow = !cancelled && failure != null;
      wasCancelled = cancelled;
      ended = ring.isDrained(body) && !ledger.awaitsWatchers(this);
      endsNow = ended;
      if (endsNow) {
        ring.remove(body);
      }
    }
    if (endsNow) {
      end(failure == null && wasCancelled ? body.loop.model.newCancelledError() : failure);
    } else if (failsNow) {
      cancel();
    }
  }

  private void end(@Nullable Throwable error) {
    if (failure != null) {
      body.ledger().claimAll(failure);
    }
    body.ledger().settleIfEnded();
    body.ledger().afterReports(() -> listener.onEnd(error));
  }
}
