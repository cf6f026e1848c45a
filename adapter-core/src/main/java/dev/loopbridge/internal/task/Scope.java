package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.CancelledError;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A body together with all the work that it starts: that of a builder, or of {@code scope}. It ends
 * when they all have, and fails if the body fails or nobody reads a failure of that work.
 *
 * <pre>
 * state      | the body returns | the body or a    | other work fails, | an owner   | no work or
 *            |                  | daemon fails     | and is not read   | cancels    | reader is left
 * -----------+------------------+------------------+-------------------+------------+---------------
 * RUNNING    | cancels helpers; | takes the        | kept              | CANCELLING |
 *            | DRAINING         | failure;         |                   |            |
 *            |                  | CANCELLING       |                   |            |
 * DRAINING   |                  | the same         | takes the oldest; | CANCELLING | ENDED
 *            |                  |                  | CANCELLING        |            |
 * CANCELLING | its value is     | takes the body's | reported at the   | nothing    | ENDED, once the
 *            | dropped          | if it has none   | end               |            | body has ended
 * </pre>
 *
 * A scope ends with the one failure that it took, or else as cancelled if it was, or else well.
 * Other failures are reported: see {@link UnreadOutcome.Fate}. Helpers are daemons and abandoned
 * tasks. A plain {@link Owner} has only the first column, and takes no failure.
 */
public final class Scope extends Owner {
  /** Who hears of the end of a scope. */
  public interface Listener {
    /**
     * Called once, on a thread of the loop that serves no other subscription. Takes null for
     * success, and a {@code CancelledError} if the scope was cancelled.
     */
    void onEnd(@Nullable Throwable error);

    /** Called earlier, when the body itself has ended, even if it never started. */
    default void onBodyEnd() {}
  }

  private enum State {
    RUNNING,
    DRAINING,
    CANCELLING,
    ENDED
  }

  private final Listener listener;

  @GuardedBy("loop.tree")
  private boolean ended;

  @GuardedBy("loop.tree")
  private int liveWork;

  @GuardedBy("loop.tree")
  private boolean cancelMetWork;

  /** How many watchers are about to read an outcome of this scope's work. */
  @GuardedBy("loop.tree")
  private int readers;

  /** The failures that can fail this scope and that nobody is about to read, oldest first. */
  @GuardedBy("loop.tree")
  private @Nullable Set<UnreadOutcome> unreadFailures;

  /** The one among them that does not wait for the body to end. */
  @GuardedBy("loop.tree")
  private @Nullable UnreadOutcome daemonsFailure;

  // Baton holder only.
  private @Nullable Throwable failure;
  private @Nullable CollectedFailures collected;

  /** Takes a task that the caller is yet to start. Its value is the listener's own business. */
  @SuppressWarnings("GuardedBy") // No other thread knows of the task yet.
  public Scope(TaskState<?> body, Listener listener) {
    super(body);
    this.listener = listener;
    body.setOwner(this);
  }

  /** Cancels the body and its work, from any thread, and their sources before it returns. */
  public void cancel() {
    Sweep.cancel(loop, List.of(body));
  }

  /**
   * Returns the body that owns {@code task}, or, if it is a body itself, the task that lent it a
   * thread. Returns null for a shielded task, a subscription's body, and a task that has ended.
   */
  public static @Nullable TaskState<?> enclosingTask(TaskState<?> task) {
    Owner owner = task.owner();
    return owner != null && owner.body != task ? owner.body : task.lender();
  }

  @GuardedBy("loop.tree")
  private State state() {
    if (ended) {
      return State.ENDED;
    }
    if (body.cancellation.wasCancelledByOwner()) {
      return State.CANCELLING;
    }
    return body.isDone() ? State.DRAINING : State.RUNNING;
  }

  boolean hasEnded() {
    synchronized (loop.tree) {
      return ended;
    }
  }

  /** For the body, as it returns: whether the scope's cancel has cut nothing short. */
  boolean cancelCameTooLate() {
    synchronized (loop.tree) {
      boolean workIsWhole = liveWork == 0 && !cancelMetWork && oldestUnreadFailure() == null;
      return workIsWhole && body.cancellation.standingCancels() == 0;
    }
  }

  // ---- What the work and its outcomes tell the scope

  void onBodyEnd(@Nullable Throwable error) {
    listener.onBodyEnd();
    if (failure == null) {
      take(error);
    } else if (error != null) {
      body.unread().report(error);
    }
    if (!body.isSuccess() || error != null) {
      cancel();
    }
  }

  @Override
  @GuardedBy("loop.tree")
  void countWork(int change) {
    liveWork += change;
    cancelMetWork |= body.cancellation.wasCancelledByOwner();
  }

  /** Returns whether any are left. */
  boolean countReaders(int change) {
    synchronized (loop.tree) {
      readers += change;
      return readers > 0;
    }
  }

  void addUnreadFailure(UnreadOutcome outcome, boolean ofDaemon) {
    synchronized (loop.tree) {
      if (unreadFailures == null) {
        unreadFailures = new LinkedHashSet<>();
      }
      unreadFailures.add(outcome);
      daemonsFailure = ofDaemon && daemonsFailure == null ? outcome : daemonsFailure;
    }
  }

  void removeUnreadFailure(UnreadOutcome outcome) {
    synchronized (loop.tree) {
      if (unreadFailures != null) {
        unreadFailures.remove(outcome);
      }
      daemonsFailure = daemonsFailure == outcome ? null : daemonsFailure;
    }
  }

  void onFailureCollected() {
    if (collected == null) {
      collected = new CollectedFailures(this);
    }
    collected.thinLater();
  }

  // ---- Moving through the table

  /** Returns whether {@link #advance} may have something to do. */
  boolean needsReview() {
    synchronized (loop.tree) {
      return switch (state()) {
        case RUNNING -> daemonsFailure != null;
        case DRAINING, CANCELLING -> body.isDone();
        case ENDED -> false;
      };
    }
  }

  void reviewLaterIfNeeded() {
    if (needsReview()) {
      body.unread().reviewLater(this);
    }
  }

  /** Takes a failure, or ends the scope, if the time has come. */
  @SuppressWarnings("GuardedBy") // The body shares the lock, and leaves the tree as the scope ends.
  void advance() {
    assert loop.isHeld();
    State state;
    boolean endsNow;
    synchronized (loop.tree) {
      state = state();
      UnreadOutcome next = switch (state) {
        case RUNNING -> daemonsFailure;
        case DRAINING -> oldestUnreadFailure();
        case CANCELLING, ENDED -> null;
      };
      if (next != null) {
        next.close();
        take(next.error());
      }
      endsNow = state != State.ENDED && body.isDone() && liveWork == 0 && readers == 0;
      if (endsNow) {
        ended = true;
        body.leaveTree();
      }
    }
    if (endsNow) {
      end(failure == null && state == State.CANCELLING ? new CancelledError() : failure);
    } else if (failure != null && (state == State.RUNNING || state == State.DRAINING)) {
      cancel();
    }
  }

  @GuardedBy("loop.tree")
  private @Nullable UnreadOutcome oldestUnreadFailure() {
    return unreadFailures == null || unreadFailures.isEmpty()
        ? null
        : unreadFailures.iterator().next();
  }

  private void take(@Nullable Throwable error) {
    if (error != null) {
      failure = error;
      body.unread().countFailingScopes(error, 1);
      Environment environment = body.environment();
      if (environment != null && hasUnfinishedWork()) {
        environment.onUnfinishedWork(error);
      }
    }
  }

  private boolean hasUnfinishedWork() {
    synchronized (loop.tree) {
      return !body.isDone()
          || oldestUnreadFailure() != null
          || loop.tree.findAll(body.node, Work.class).stream()
              .anyMatch(work -> work.isUnfinishedWorkOf(this));
    }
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
    unread.settleIfNoWorkIsLeft();
    unread.afterReports(() -> listener.onEnd(error));
  }
}
