package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.scheduler.Log;
import dev.loopbridge.internal.scheduler.Place;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Decides when one task is thrown a cancel. Nothing here guesses whether the task is cleaning up.
 *
 * <p>An owner's cancel is a state, which any thread can set:
 *
 * <pre>
 * state     | an owner cancels | the task reaches an await   | ten seconds pass
 * ----------+------------------+-----------------------------+------------------
 * LIVE      | DUE              | nothing                     |
 * DUE       | nothing          | throws; THROWN              | they start again at the throw
 * THROWN    | DUE, if new      | nothing                     | logged; DUE_AGAIN
 * DUE_AGAIN | nothing          | throws; OVERDUE             |
 * OVERDUE   | nothing          | pauses and throws, for ever |
 * </pre>
 *
 * An owner is new unless it, or one further out, has cancelled the task before.
 *
 * <p>Any other cancel is asyncio's: it is counted, passed to whatever the task awaits, and thrown
 * in the task only if that refuses it. A timeout or group withdraws its own as its block ends.
 *
 * <p>Inside {@code uncancellable}, the last two columns do not apply, and the count starts afresh
 * for the timeouts and groups in there.
 */
public final class Cancellation {
  private enum State {
    LIVE,
    DUE,
    THROWN,
    DUE_AGAIN,
    OVERDUE
  }

  private static final int NOBODY = Integer.MAX_VALUE;
  private static final Duration PAUSE = Duration.ofMillis(100);

  private final TaskState<?> task;

  // Set after each change that may make a cancel due, so that a checkpoint costs one read.
  private volatile boolean alert;
  // Written under the loop's lock.
  private volatile State state = State.LIVE;
  // The subscription that the task awaits. The task writes; whoever cancels it reads, and may find
  // one that has ended, which does no harm.
  private @Nullable Source source;
  // The task writes, under the loop's lock. How many uncancellable blocks it is in.
  private int masks;

  /** The depth of the outermost task that an owner has cancelled along with this one. */
  @GuardedBy("task.loop.lock")
  private int cancelledAt = NOBODY;

  /** Plain cancels from other threads, which the loop is yet to pass on. */
  @GuardedBy("task.loop.lock")
  private int posted;

  /** Whether the task has started work since its owner's cancel, which is spared while it runs. */
  @GuardedBy("task.loop.lock")
  private boolean hasSparedWork;

  // Baton holder only.
  private @Nullable CancelCount count;
  private int ownersThrown;
  private @Nullable GracePeriod grace;
  private boolean waitsForCleanUp;

  Cancellation(TaskState<?> task) {
    this.task = task;
  }

  // ---- Questions

  /** Returns whether an owner has ever cancelled the task, so that nobody else need. */
  public boolean isByOwner() {
    return state != State.LIVE;
  }

  /** Returns whether the task's next await throws an owner's cancel. */
  public boolean isOwnersDue() {
    return isOwed() && masks == 0;
  }

  boolean isBlocksDue() {
    return count != null && count.isPending() && count.kind().kind() == Cancel.Kind.BY_BLOCK;
  }

  /** For the task: whether its next await throws a cancel of any kind. */
  public boolean isPending() {
    return alert && isPendingUnderLock();
  }

  private boolean isPendingUnderLock() {
    synchronized (task.loop.lock) {
      return isPendingLocked();
    }
  }

  @GuardedBy("task.loop.lock")
  boolean isPendingLocked() {
    return (count != null && count.isPending()) || (masks == 0 && (posted > 0 || isOwed()));
  }

  private boolean isOwed() {
    State now = state;
    return now != State.LIVE && now != State.THROWN;
  }

  /** For the task: whether it has outstayed its owner's cancel, and so may start nothing. */
  public boolean isOverdue() {
    return state == State.OVERDUE && masks == 0;
  }

  /**
   * For the task: how many cancels it has been thrown that no timeout or group has withdrawn. If the
   * number has grown across a call, a cancel was thrown inside that call and still stands.
   */
  public int standingCancels() {
    return ownersThrown + (count == null ? 0 : count.value() - count.pending());
  }

  // ---- Throwing

  /** Returns false if no cancel can be due. */
  boolean isAlert() {
    return alert;
  }

  /** Returns whether a cancel is due. If so, the task must now throw it. */
  boolean take() {
    return alert && takeUnderLock();
  }

  private boolean takeUnderLock() {
    boolean due;
    boolean pauses = isOverdue();
    synchronized (task.loop.lock) {
      due = isPendingLocked();
      if (masks == 0) {
        if (posted > 0) {
          count().addPosted(posted);
          posted = 0;
        }
        if (isOwed()) {
          state = state == State.DUE ? State.THROWN : State.OVERDUE;
          ownersThrown++;
        }
      }
      if (count != null) {
        count.takePending();
      }
      alert = isOverdue();
    }
    task.loop.nextEpoch();
    task.loop.tree.finishCancels(); // Fellow tasks are woken before any of them cleans up.
    restartGraceIfOver();
    if (pauses) {
      task.suspension.pause(PAUSE);
    }
    return due;
  }

  /**
   * For a task that is about to throw the cancel of some work: takes a cancel that is due and may
   * have ended that work, or it would come again in the task's clean-up. An owner's reaches all
   * work, and a block's only sources.
   */
  void takeIfSharedWithWork(boolean mayBeSource) {
    if (isOwnersDue() || (mayBeSource && isBlocksDue())) {
      take();
    }
  }

  /** Passes a cancel that came while the task was running to what it now awaits. */
  void passOnTo(FutureState<?> awaited) {
    if (!alert) {
      return;
    }
    if (isOwnersDue()) {
      awaited.cancel(Cancel.BY_OWNER);
    } else if (count != null && count.isPending() && awaited.cancel(count.kind())) {
      count.takePending();
    }
  }

  /** Names the subscription that the task awaits, for an owner to cancel: at once, if one has. */
  public void attach(Source next) {
    source = next;
    VarHandle.fullFence(); // Name the source, then read the state. An owner does the reverse.
    if (isOwnersDue()) {
      next.cancel();
    }
  }

  /**
   * As {@link #attach}, for a source that is most likely ready, and so without its fence. An owner
   * that cancels at this very moment may miss it, and then leaves it to {@link StuckSource}.
   */
  public void attachLoosely(Source next) {
    source = next;
  }

  public void detach() {
    source = null;
  }

  @Nullable
  Source attached() {
    return source;
  }

  // ---- An owner's cancel

  /** Returns false if this owner, or one further out, has cancelled the task before. */
  @GuardedBy("task.loop.lock")
  boolean markByOwner(Sweep sweep) {
    if (sweep.depth() >= cancelledAt) {
      return false;
    }
    mark(sweep.depth());
    if (task.node.isLinked() && !task.isDone()) {
      VarHandle.fullFence();
      sweep.silence(masks == 0 ? source : null);
      sweep.finishLater(task);
    }
    return true;
  }

  @GuardedBy("task.loop.lock")
  private void mark(int depth) {
    cancelledAt = Math.min(cancelledAt, depth);
    state = isOwed() ? state : State.DUE;
    alert = true;
  }

  /** A task that is yet to see its owner's cancel can start nothing that will not see it too. */
  @GuardedBy("task.loop.lock")
  @SuppressWarnings("GuardedBy")
  void onNewWork(@Nullable Cancellation ofNewTask) {
    hasSparedWork |= isByOwner();
    if (ofNewTask != null && isOwnersDue()) {
      ofNewTask.mark(cancelledAt);
    }
  }

  /** Wakes a task that an owner has marked, and starts its ten seconds. */
  void finishOwnersCancel() {
    if (task.isDone() || masks > 0) {
      return;
    }
    if (grace == null && task.phase() != TaskState.Phase.NEW) {
      grace = task.loop.tree.sharedGrace().join(this);
    }
    FutureState<?> awaited = task.suspension.awaited();
    if (awaited != null && isOwed()) {
      awaited.cancel(Cancel.BY_OWNER);
    }
  }

  /** Time that the task spends waiting for the clean-up of earlier work is not held against it. */
  void setWaitsForCleanUp(boolean waits) {
    waitsForCleanUp = waits;
    if (!waits) {
      restartGraceIfOver();
    }
  }

  private void restartGraceIfOver() {
    if (state == State.THROWN && grace != null && grace.isOver()) {
      grace = new GracePeriod(task.loop, GracePeriod.LENGTH).join(this);
    }
  }

  void onGraceOver(GracePeriod over) {
    if (grace != over || state != State.THROWN) {
      return; // If it is still due, what the task awaits is cleaning up, on a time of its own.
    }
    if (!waitsForCleanUp || over.hasBegunAllWorkOf(task)) {
      Log.warn(task.describe() + " is still running ten seconds after its owner cancelled it. From"
          + " now on its awaits throw CancelledError. Throw a cancel again if you catch it, and wrap"
          + " a long clean-up in uncancellable(...).\n" + Stacks.of(task, "").stripTrailing());
      synchronized (task.loop.lock) {
        state = State.DUE_AGAIN;
        alert = true;
      }
    }
    cancelSparedWork(task.node);
    finishOwnersCancel();
  }

  private void cancelSparedWork(Node bracket) {
    int depth;
    synchronized (task.loop.lock) {
      depth = cancelledAt;
    }
    Sweep.cancelInside(task.loop, bracket, depth);
  }

  /** Cancels what a cancelled task started in its clean-up and leaves running. */
  void onTaskEnd() {
    if (isByOwner()) {
      leaveGrace();
      boolean spared;
      synchronized (task.loop.lock) {
        spared = hasSparedWork;
      }
      if (spared) {
        cancelSparedWork(task.node);
      }
    }
  }

  private Duration leaveGrace() {
    Duration left = grace == null ? GracePeriod.LENGTH : grace.leave();
    grace = null;
    return left;
  }

  // ---- uncancellable

  void mask() {
    synchronized (task.loop.lock) {
      masks++;
    }
    count = count().nest(leaveGrace());
    task.loop.countUncancellableBlocks(1);
  }

  /** Lets the cancels that have waited reach the task, and the work inside {@code block}. */
  void unmask(Node block) {
    CancelCount inner = count();
    count = inner.outer();
    synchronized (task.loop.lock) {
      masks--;
      alert = true;
    }
    if (masks == 0 && isByOwner() && !isOverdue()) {
      grace = new GracePeriod(task.loop, inner.graceLeft()).join(this);
    }
    if (isOwnersDue()) {
      cancelSparedWork(block);
    } else if (isBlocksDue()) {
      Sweep.abandonInside(task.loop, block);
    }
    task.loop.countUncancellableBlocks(-1);
  }

  // ---- Other cancels

  /** Passes on a cancel that is not an owner's, from any thread. Returns false if the task is done. */
  boolean cancel(Cancel cancel) {
    if (!task.loop.isHeld()) {
      return post(cancel.afresh());
    }
    if (task.isDone()) {
      return false;
    }
    passDown(cancelFromOutside(cancel), cancel);
    return true;
  }

  private boolean post(Cancel cancel) {
    synchronized (task.loop.lock) {
      if (task.isDone()) {
        return false;
      }
      posted++;
      alert = true;
    }
    task.loop.submit(Place.ANYWHERE, () -> {
      boolean unseen;
      synchronized (task.loop.lock) {
        unseen = posted > 0;
        posted -= unseen ? 1 : 0;
      }
      if (unseen) {
        cancel(cancel);
      }
    });
    return true;
  }

  /** A loop, not recursion, carries a cancel down a chain of tasks that each await the next. */
  private static void passDown(@Nullable Cancellation first, Cancel cancel) {
    for (Cancellation next = first; next != null; ) {
      next = next.cancelFromOutside(cancel);
    }
  }

  private @Nullable Cancellation cancelFromOutside(Cancel cancel) {
    Cancellation next = countAndPassOn(count().outermost(), cancel);
    if (cancel.kind() == Cancel.Kind.BY_BLOCK) {
      Sweep.abandonInside(task.loop, task.node);
    }
    return next;
  }

  /** Returns the cancellation of the awaited task, if the caller is to go on to that. */
  private @Nullable Cancellation countAndPassOn(CancelCount target, Cancel cancel) {
    boolean repeated = target.addAt(task.loop.epoch(), cancel);
    FutureState<?> awaited = target == count ? task.suspension.awaited() : null;
    if (awaited != null && isOwnersDue()) {
      return null; // One CancelledError will do for both.
    }
    if (awaited instanceof TaskState<?> inner && inner.loop == task.loop && !inner.isDone()) {
      return repeated ? null : inner.cancellation;
    }
    if (awaited == null || !awaited.cancel(cancel)) {
      target.addPending();
      alert = true;
    }
    return null;
  }

  /** Has a cancel that nobody has withdrawn thrown again, at the next suspension. */
  public void renewIfCancelled() {
    if (count().value() > 0) {
      count().addPending();
      alert = true;
    }
  }

  /** Leaves the cancel that the task has only just taken, not an owner's, for its next await. */
  public void putBack() {
    count().undoTake();
    alert = true;
  }

  private CancelCount count() {
    if (count == null) {
      count = new CancelCount();
    }
    return count;
  }

  Since fromNowOn() {
    return new Since();
  }

  /** What has happened to the task since a block began, and the block's own cancel. */
  final class Since {
    private final CancelCount around = count();
    private final int countBefore = around.value();
    private final int ownersBefore = ownersThrown;
    // Baton holder only.
    private boolean cancelled;
    /** The round that would throw the cancel, unless what the task awaited has taken it. */
    private int pendingIn = -1;

    void cancel() {
      if (!cancelled) {
        cancelled = true;
        int others = around.pending();
        Cancellation next = countAndPassOn(around, Cancel.BY_BLOCK);
        pendingIn = around.pending() > others ? around.round() : -1;
        passDown(next, Cancel.BY_BLOCK);
      }
    }

    void withdraw() {
      if (cancelled) {
        around.withdraw(pendingIn);
      }
    }

    boolean hasCancelled() {
      return cancelled;
    }

    boolean hasThrownOwners() {
      return ownersThrown != ownersBefore;
    }

    boolean isByOwner() {
      return hasThrownOwners() || (around.outer() == null && isOwed());
    }

    boolean isOnlyOwn() {
      return cancelled && around.value() <= countBefore && !isByOwner();
    }
  }
}
