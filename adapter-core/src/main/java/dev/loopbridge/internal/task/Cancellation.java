package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.CancelledError;
import dev.loopbridge.internal.scheduler.Log;
import dev.loopbridge.internal.scheduler.RunOn;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * All of one task's cancel state. Others ask it what is due, and have it throw that.
 *
 * <p>An <b>owner's cancel</b> is a state, which any thread can set:
 *
 * <pre>
 * state   | an owner cancels | the task reaches an await   | ten seconds pass
 * --------+------------------+-----------------------------+------------------------------
 * LIVE    | DUE              | nothing                     |
 * DUE     | nothing          | throws; THROWN              | ten more start at the throw
 * THROWN  | DUE, if new      | nothing                     | logged; OVERDUE
 * OVERDUE | nothing          | pauses and throws, for ever |
 * </pre>
 *
 * An owner is new unless it, or one further out, has cancelled the task before.
 *
 * <p><b>Any other cancel</b> is asyncio's. It is counted, passed to whatever the task awaits, and
 * thrown in the task only if that refuses it. A timeout or group withdraws its own as its block ends.
 *
 * <p>Inside {@code uncancellable}, the last two columns do not apply, and the count starts afresh
 * for the timeouts and groups in there.
 */
public final class Cancellation {
  private enum State {
    LIVE,
    DUE,
    THROWN,
    OVERDUE
  }

  private static final int NO_OWNER = Integer.MAX_VALUE;
  /** Keeps a task that retries on every cancel from taking a whole processor. */
  private static final Duration OVERDUE_PAUSE = Duration.ofMillis(100);

  private final TaskState<?> task;

  // Set after each change that may make a cancel due, so that most awaits cost one read.
  private volatile boolean mayBeDue;
  // Written under the loop's lock.
  private volatile State state = State.LIVE;
  // The task writes it. A canceller may read a source that has ended, which does no harm.
  private @Nullable Source awaitedSource;
  // The task writes it, under the loop's lock.
  private int uncancellableDepth;

  /** The depth of the outermost task that an owner has cancelled along with this one. */
  @GuardedBy("task.loop.tree")
  private int cancelledAtDepth = NO_OWNER;

  /** Plain cancels from other threads, which the loop is yet to pass on. */
  @GuardedBy("task.loop.tree")
  private int posted;

  /** Whether the task has started work since its owner's cancel. That cancel does not reach it. */
  @GuardedBy("task.loop.tree")
  private boolean hasCleanUpWork;

  // Baton holder only.
  private @Nullable CancelCount count;
  private int ownerCancelsThrown;
  private @Nullable GracePeriod grace;
  private boolean waitsForCleanUp;

  Cancellation(TaskState<?> task) {
    this.task = task;
  }

  // ---- Questions

  /** Returns whether an owner has ever cancelled the task, so that nobody else need. */
  public boolean wasCancelledByOwner() {
    return state != State.LIVE;
  }

  /** Returns whether the task's next await throws an owner's cancel. */
  public boolean mustThrowOwnerCancel() {
    return hasUnthrownOwnerCancel() && uncancellableDepth == 0;
  }

  boolean mustThrowBlockCancel() {
    return count != null && count.isPending() && count.latest().kind() == Cancel.Kind.BY_BLOCK;
  }

  /** Returns false if no cancel is due, and true if one may be. */
  boolean mayBeDue() {
    return mayBeDue;
  }

  /** For the task: whether its next await throws a cancel of any kind. */
  public boolean mustThrow() {
    return mayBeDue && isAnyDue();
  }

  /** For the task: whether it has outstayed its owner's cancel, and so may start nothing. */
  public boolean isOverdue() {
    return state == State.OVERDUE && uncancellableDepth == 0;
  }

  /**
   * For the task: how many cancels it has been thrown that no timeout or group has withdrawn. If the
   * number has grown across a call, a cancel was thrown inside that call and still stands.
   */
  public int standingCancels() {
    return ownerCancelsThrown + (count == null ? 0 : count.value() - count.pending());
  }

  private boolean hasUnthrownOwnerCancel() {
    State now = state;
    return now == State.DUE || now == State.OVERDUE;
  }

  private boolean isAnyDue() {
    synchronized (task.loop.tree) {
      return (count != null && count.isPending())
          || (uncancellableDepth == 0 && (posted > 0 || hasUnthrownOwnerCancel()));
    }
  }

  // ---- Throwing. Only the task calls these.

  public void throwIfDue() {
    if (mayBeDue && take()) {
      throw new CancelledError();
    }
  }

  /** For calls that may not suspend. As in asyncio, other cancels wait for an await that does. */
  public void throwIfOwnerCancelIsDue() {
    if (mustThrowOwnerCancel()) {
      throwIfDue();
    }
  }

  /** Returns the cancel that is due, if any. It now counts as thrown, so the caller must throw one. */
  public @Nullable CancelledError takeIfDue() {
    return mayBeDue && take() ? new CancelledError() : null;
  }

  private boolean take() {
    boolean due;
    synchronized (task.loop.tree) {
      due = isAnyDue();
      if (uncancellableDepth == 0 && posted > 0) {
        count().addPosted(posted);
        posted = 0;
      }
      if (mustThrowOwnerCancel()) {
        state = state == State.DUE ? State.THROWN : State.OVERDUE;
        ownerCancelsThrown++;
      }
      if (count != null) {
        count.takePending();
      }
      mayBeDue = isOverdue();
    }
    task.loop.nextEpoch();
    // Tasks that were cancelled together are woken before any cleans up.
    task.loop.marked.wakeAll();
    restartGraceIfOver();
    if (isOverdue()) {
      task.suspension.pause(OVERDUE_PAUSE);
    }
    return due;
  }

  /**
   * Called as the task throws the CancelledError of some other work. If one cancel has reached both,
   * the task's counts as thrown too, or it would come again in the task's clean-up. An owner's cancel
   * reaches all work. A block's reaches only sources.
   */
  void takeIfSharedWithWork(boolean workMayBeSource) {
    if (mustThrowOwnerCancel() || (workMayBeSource && mustThrowBlockCancel())) {
      take();
    }
  }

  /** Has a cancel that nobody has withdrawn thrown again, at the next await. */
  public void throwAgainIfNotWithdrawn() {
    if (count().value() > 0) {
      count().addPending();
      mayBeDue = true;
    }
  }

  /** Undoes the last throw, which was not an owner's, so that the next await throws it. */
  public void leaveForNextAwait() {
    count().undoTake();
    mayBeDue = true;
  }

  // ---- What the task awaits

  /** Passes a cancel that came while the task was running to what it now awaits. */
  void passOnTo(FutureState<?> awaited) {
    if (!mayBeDue) {
      return;
    }
    if (mustThrowOwnerCancel()) {
      awaited.cancel(Cancel.BY_OWNER);
    } else if (count != null && count.isPending() && awaited.cancel(count.latest())) {
      count.takePending();
    }
  }

  /** Names the source that the task awaits, for an owner to cancel: at once, if one has. */
  public void attach(Source source) {
    awaitedSource = source;
    VarHandle.fullFence(); // Name the source, then read the state. An owner does the reverse.
    if (mustThrowOwnerCancel()) {
      source.cancel();
    }
  }

  /**
   * As {@link #attach}, for a source that is most likely ready, and so without the fence. An owner
   * that cancels at this very moment may miss the source, and then the watchdog stops it.
   */
  public void attachLoosely(Source source) {
    awaitedSource = source;
  }

  public void detach() {
    awaitedSource = null;
  }

  @Nullable
  Source awaitedSource() {
    return awaitedSource;
  }

  // ---- An owner's cancel

  /** Returns false if this owner, or one further out, has cancelled the task before. */
  boolean markByOwner(Sweep sweep) {
    synchronized (task.loop.tree) {
      if (sweep.depth() >= cancelledAtDepth) {
        return false;
      }
      mark(sweep.depth());
      if (task.loop.tree.contains(task.node) && !task.isDone()) {
        VarHandle.fullFence(); // See attach.
        sweep.silence(uncancellableDepth == 0 ? awaitedSource : null);
        sweep.finishLater(task);
      }
      return true;
    }
  }

  private void mark(int depth) {
    synchronized (task.loop.tree) {
      cancelledAtDepth = Math.min(cancelledAtDepth, depth);
      state = state == State.OVERDUE ? State.OVERDUE : State.DUE;
      mayBeDue = true;
    }
  }

  /** A new child inherits an owner's cancel that has not been thrown yet. The caller has the lock. */
  void onNewWork(@Nullable Cancellation ofChild) {
    if (wasCancelledByOwner()) {
      synchronized (task.loop.tree) {
        hasCleanUpWork = true;
        if (ofChild != null && mustThrowOwnerCancel()) {
          ofChild.mark(cancelledAtDepth);
        }
      }
    }
  }

  /** Wakes a task that an owner has marked, and starts its ten seconds. */
  void wakeForOwnerCancel() {
    if (task.isDone() || uncancellableDepth > 0) {
      return;
    }
    if (grace == null && task.phase() != TaskState.Phase.NEW) {
      grace = task.loop.marked.sharedGrace().join(this);
    }
    FutureState<?> awaited = task.suspension.awaited();
    if (awaited != null && hasUnthrownOwnerCancel()) {
      awaited.cancel(Cancel.BY_OWNER);
    }
  }

  /** Cancels what a cancelled task has started in its clean-up, and leaves running. */
  void onTaskEnd() {
    if (wasCancelledByOwner()) {
      leaveGrace();
      boolean leavesWork;
      synchronized (task.loop.tree) {
        leavesWork = hasCleanUpWork;
      }
      if (leavesWork) {
        cancelWorkInside(task.node);
      }
    }
  }

  private void cancelWorkInside(Node bracket) {
    int depth;
    synchronized (task.loop.tree) {
      depth = cancelledAtDepth;
    }
    Sweep.cancelInside(task.loop, bracket, depth);
  }

  // ---- The ten seconds

  /** A task that waits for the clean-up of earlier work gets ten more seconds afterwards. */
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
      return; // If the cancel is still due, the awaited work is cleaning up on its own ten seconds.
    }
    // A wait for newer work is no excuse: a retry loop is always waiting for its latest attempt.
    if (!waitsForCleanUp || over.isOlderThanAllWorkOf(task)) {
      Log.warn(task.describe() + " is still running ten seconds after its owner cancelled it. From"
          + " now on its awaits throw CancelledError. Throw a cancel again if you catch it, and wrap"
          + " a long clean-up in uncancellable(...).\n" + task.formatStack("").stripTrailing());
      synchronized (task.loop.tree) {
        state = State.OVERDUE;
        mayBeDue = true;
      }
    }
    cancelWorkInside(task.node);
    wakeForOwnerCancel();
  }

  /** Returns the time that is left. */
  private Duration leaveGrace() {
    Duration left = grace == null ? GracePeriod.LENGTH : grace.leave();
    grace = null;
    return left;
  }

  // ---- uncancellable

  void enterUncancellable() {
    synchronized (task.loop.tree) {
      uncancellableDepth++;
    }
    count = count().nest(leaveGrace());
    task.loop.countUncancellableBlocks(1);
  }

  /** Lets the cancels that have waited reach the task, and the work inside {@code block}. */
  void leaveUncancellable(Node block) {
    CancelCount inner = count();
    count = inner.outer();
    synchronized (task.loop.tree) {
      uncancellableDepth--;
      mayBeDue = true;
    }
    if (uncancellableDepth == 0 && wasCancelledByOwner() && !isOverdue()) {
      grace = new GracePeriod(task.loop, inner.graceLeft()).join(this);
    }
    if (mustThrowOwnerCancel()) {
      cancelWorkInside(block);
    } else if (mustThrowBlockCancel()) {
      Sweep.abandonInside(task.loop, block);
    }
    task.loop.countUncancellableBlocks(-1);
  }

  // ---- Counted cancels

  /** Takes a cancel that is not an owner's, from any thread. Returns false if the task is done. */
  boolean cancel(Cancel cancel) {
    if (!task.loop.isHeld()) {
      return post(cancel.afresh());
    }
    if (task.isDone()) {
      return false;
    }
    cancelDownTheChain(this, cancel);
    return true;
  }

  /** The task sees a posted cancel at its next await, even if the loop has not got to it yet. */
  private boolean post(Cancel cancel) {
    synchronized (task.loop.tree) {
      if (task.isDone()) {
        return false;
      }
      posted++;
      mayBeDue = true;
    }
    task.loop.submit(RunOn.ANY_THREAD, () -> {
      boolean unseen;
      synchronized (task.loop.tree) {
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
  private static void cancelDownTheChain(@Nullable Cancellation first, Cancel cancel) {
    for (Cancellation current = first; current != null; ) {
      Cancellation next = current.countAndPassOn(current.count().outermost(), cancel);
      if (cancel.kind() == Cancel.Kind.BY_BLOCK) {
        Sweep.abandonInside(current.task.loop, current.task.node);
      }
      current = next;
    }
  }

  /** Returns the cancellation of the awaited task, if the caller is to go on to that. */
  private @Nullable Cancellation countAndPassOn(CancelCount target, Cancel cancel) {
    boolean repeated = target.addAt(task.loop.epoch(), cancel);
    FutureState<?> awaited = target == count ? task.suspension.awaited() : null;
    if (awaited != null && mustThrowOwnerCancel()) {
      return null; // One CancelledError will do for both.
    }
    if (awaited instanceof TaskState<?> inner && inner.loop == task.loop && !inner.isDone()) {
      return repeated ? null : inner.cancellation;
    }
    if (awaited == null || !awaited.cancel(cancel)) {
      target.addPending();
      mayBeDue = true;
    }
    return null;
  }

  private CancelCount count() {
    if (count == null) {
      count = new CancelCount();
    }
    return count;
  }

  /** The cancel that one {@link Block} can make, and how it stands beside the task's others. */
  public final class OfBlock {
    private final CancelCount level = count();
    private final int countAtStart = level.value();
    private final int ownerCancelsAtStart = ownerCancelsThrown;

    // Baton holder only.
    private boolean made;
    /** The round of throws that is to include this cancel, or -1 if the awaited work took it. */
    private int pendingInRound = -1;

    void cancel() {
      if (!made) {
        made = true;
        int others = level.pending();
        Cancellation next = countAndPassOn(level, Cancel.BY_BLOCK);
        pendingInRound = level.pending() > others ? level.round() : -1;
        cancelDownTheChain(next, Cancel.BY_BLOCK);
      }
    }

    void withdraw() {
      if (made) {
        level.withdraw(pendingInRound);
      }
    }

    public boolean wasMade() {
      return made;
    }

    /** Returns whether an owner's cancel was thrown inside the block. */
    public boolean hasThrownOwnerCancel() {
      return ownerCancelsThrown != ownerCancelsAtStart;
    }

    /** Returns whether an owner's cancel was thrown inside the block, or is about to be. */
    public boolean isOverruledByOwner() {
      return hasThrownOwnerCancel() || (level.outer() == null && hasUnthrownOwnerCancel());
    }

    /** Once the block has closed: whether it cancelled the task, and nobody else did. */
    public boolean isTheOnlyCancel() {
      return made && level.value() <= countAtStart && !isOverruledByOwner();
    }
  }
}
