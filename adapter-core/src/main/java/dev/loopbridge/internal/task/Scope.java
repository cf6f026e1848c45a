package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.scheduler.Place;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * A body together with all the work that it starts. It ends when they all have, and fails if the
 * body fails or if nobody retrieves the failure of any of that work.
 */
public final class Scope extends Owner {
  /** What a scope runs, and who hears of its end. */
  public interface Listener {
    /**
     * Called once, on a thread of the loop that serves no other subscription. Takes null for
     * success, and a {@code CancelledError} if the scope was cancelled.
     */
    void onEnd(@Nullable Throwable error);

    /** Called earlier, when the body itself has ended, even if it never started. */
    default void onBodyEnd() {}
  }

  private final Listener listener;

  @GuardedBy("loop.lock")
  private boolean ended;

  @GuardedBy("loop.lock")
  private int liveWork;

  /** Those who are about to look at an outcome of this scope's work. */
  @GuardedBy("loop.lock")
  private int watchers;

  /** The failures that nobody is about to read, oldest first. */
  @GuardedBy("loop.lock")
  private @Nullable Set<UnreadOutcome> failures;

  /** A daemon's, which does not wait for the body to end. */
  @GuardedBy("loop.lock")
  private @Nullable UnreadOutcome early;

  // Baton holder only.
  private @Nullable Throwable failure;
  private @Nullable CollectedFailures collected;

  /** Takes a task that has not been started. Its value is the listener's own business. */
  public Scope(TaskState<?> body, Listener listener) {
    super(body);
    this.listener = listener;
    body.becomeBodyOf(this);
  }

  /**
   * Starts the body of a subscription on a thread of its own. {@code nested} is its place in the
   * await above it, if there is one.
   *
   * @throws RejectedExecutionException if the loop is closed
   */
  public void start(@Nullable NestedBuilder nested) {
    body.startAsBody(null, nested);
  }

  /** Starts the body on a thread of its own, inside {@code parent}. */
  public void startInside(TaskState<?> parent) {
    body.startAsBody(parent, null);
  }

  /** Runs the body on the thread of {@code caller}, who meanwhile counts as awaiting {@code wait}. */
  public void runBodyOn(TaskState<?> caller, FutureState<?> wait) {
    body.runOnThreadOf(caller, wait);
  }

  /** Cancels the body and its work, from any thread, and their sources before it returns. */
  public void cancel() {
    Sweep.cancel(loop, List.of(body));
  }

  /** For {@code task} itself: whether {@code body} waits for it, as it does unless it is shielded. */
  public static boolean isWorkOf(TaskState<?> body, TaskState<?> task) {
    for (TaskState<?> inner = task; inner != null && inner.owner() instanceof Scope scope; ) {
      if (scope.body == body) {
        return true;
      }
      inner = scope.body.lender();
    }
    return false;
  }

  void bodyEnded(@Nullable Throwable error) {
    listener.onBodyEnd();
    if (failure == null) {
      failWith(error);
    } else if (error != null) {
      body.unread().report(error);
    }
    if (!body.isSuccess() || error != null) {
      cancel();
    }
  }

  private void failWith(@Nullable Throwable error) {
    if (error != null) {
      failure = error;
      body.unread().countFailingScopes(error, 1);
    }
  }

  @GuardedBy("loop.lock")
  boolean hasEnded() {
    return ended;
  }

  @Override
  @GuardedBy("loop.lock")
  void countWork(int change) {
    liveWork += change;
  }

  @GuardedBy("loop.lock")
  void countWatchers(int change) {
    watchers += change;
  }

  @GuardedBy("loop.lock")
  boolean hasWatchers() {
    return watchers > 0;
  }

  @GuardedBy("loop.lock")
  void file(UnreadOutcome entry, boolean counts, boolean ofDaemon) {
    if (counts && failures == null) {
      failures = new LinkedHashSet<>();
    }
    if (failures != null) {
      UnreadOutcomes.keepIn(failures, entry, counts);
    }
    if (counts && ofDaemon && early == null && !ended && !body.cancellation.isByOwner()) {
      early = entry;
    } else if (!counts && entry == early) {
      early = null;
    }
  }

  CollectedFailures collectedFailures() {
    if (collected == null) {
      collected = new CollectedFailures(this);
    }
    return collected;
  }

  /** Returns whether {@link #advance} may have something to do. */
  @GuardedBy("loop.lock")
  boolean needsReview() {
    return !ended && (body.isDone() || early != null);
  }

  void reviewIfWaiting() {
    boolean needed;
    synchronized (loop.lock) {
      needed = needsReview();
    }
    if (needed) {
      loop.submit(Place.CALLBACK_THREAD, () -> body.unread().review(this));
    }
  }

  /** Fails the scope, or ends it, if the time has come. */
  @SuppressWarnings("GuardedBy")
  void advance() {
    assert loop.isHeld();
    boolean cancelled;
    boolean endsNow;
    synchronized (loop.lock) {
      if (!needsReview()) {
        return;
      }
      cancelled = body.cancellation.isByOwner();
      if (!cancelled) {
        failWith(takeFailure());
      }
      early = null;
      endsNow = body.isDone() && liveWork == 0 && watchers == 0;
      if (endsNow) {
        ended = true;
        body.leaveTree();
      }
    }
    if (endsNow) {
      end(failure == null && cancelled ? PublicTypes.get().newCancelledError() : failure);
    } else if (failure != null && !cancelled) {
      cancel();
    }
  }

  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  private @Nullable Throwable takeFailure() {
    UnreadOutcome entry = early;
    if (body.isDone() && failures != null && !failures.isEmpty()) {
      entry = failures.iterator().next();
    }
    if (entry == null) {
      return null;
    }
    entry.close();
    return entry.error();
  }

  private void end(@Nullable Throwable error) {
    UnreadOutcomes unread = body.unread();
    if (failure != null) {
      unread.markAllRead(failure);
      unread.countFailingScopes(failure, -1);
    }
    if (collected != null) {
      collected.reportTheRest();
    }
    unread.settleIfEnded();
    unread.afterReports(() -> listener.onEnd(error));
  }
}
