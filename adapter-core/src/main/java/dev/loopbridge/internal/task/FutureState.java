package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.CancelledError;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.scheduler.Unchecked;
import org.jspecify.annotations.Nullable;

/**
 * An outcome that is decided once, by any thread, and the watchers who wait for it. It stands
 * behind every future, and nearly every suspension waits for one.
 *
 * <p>A future that users can hold has {@link UnreadOutcomes}. Its failure, or a value that needs
 * discarding, is kept there until somebody reads it. Any other is <i>private</i> to the one task that
 * awaits it, and that task sees to the outcome.
 */
public class FutureState<T extends @Nullable Object> {
  private enum State {
    SUCCEEDED,
    FAILED,
    CANCELLED
  }

  public final Loop loop;
  private final @Nullable UnreadOutcomes unread;

  // Written under the future's lock. The state is written last, and publishes the two below it.
  // It is null while the future is pending, which spares each new future a volatile write.
  private volatile @Nullable State state;
  private @Nullable Object result;
  private @Nullable UnreadOutcome unreadOutcome;

  /** A circular list, oldest first; null once the outcome is decided. */
  @GuardedBy("lock()")
  private @Nullable Watcher watchers;

  @GuardedBy("lock()")
  private boolean orphan;

  public FutureState(Loop loop, @Nullable UnreadOutcomes unread) {
    this.loop = loop;
    this.unread = unread;
  }

  /** For a future that is not private. */
  public final UnreadOutcomes unread() {
    return requireNonNull(unread);
  }

  final boolean isPrivate() {
    return unread == null;
  }

  /**
   * Returns the future's lock: the loop's, unless this is private. No owner looks at a private future,
   * so the thread that decides it need not compete with the loop.
   */
  private Object lock() {
    return isPrivate() ? this : loop.tree;
  }

  public final boolean isDone() {
    return state != null;
  }

  public final boolean isSuccess() {
    return state == State.SUCCEEDED;
  }

  public final boolean isCancelled() {
    return state == State.CANCELLED;
  }

  /** Returns whether this was cancelled, or failed because something that it awaited was. */
  public final boolean endedInCancel() {
    return isCancelled() || (state == State.FAILED && error() instanceof CancelledError);
  }

  /** Returns the value of a success, without counting as reading it. */
  public final T value() {
    return Unchecked.cast(result);
  }

  /** Returns what a failed or cancelled future throws, without counting as reading it. */
  public final Throwable error() {
    return isCancelled() ? new CancelledError() : Unchecked.cast(result);
  }

  /** Reads a done future: returns its value or throws its failure, checked or not. */
  public final T get() {
    markRead();
    if (isSuccess()) {
      return value();
    }
    Throwable error = error();
    throw Unchecked.rethrow(isFromSource() && !isCancelled() ? AwaitSite.addTo(error) : error);
  }

  /** Notes that the outcome has reached somebody, and so is no longer the library's concern. */
  public void markRead() {
    UnreadOutcome open = unreadOutcome;
    if (open != null) {
      open.markRead();
    }
  }

  /** Returns whether this has failed, and nobody has been told: no reader, owner or handler. */
  public final boolean hasUnreadFailure() {
    UnreadOutcome open = unreadOutcome;
    return open != null && open.isFailure() && open.isOpen();
  }

  /** Has a failure that nobody reads go to the exception handler, instead of failing the owner. */
  public final void reportOnlyIfUnread() {
    UnreadOutcome open = unreadOutcome;
    if (open != null) {
      open.reportOnlyIfUnread();
    }
  }

  /** Notes that a failure will be read with the list of a {@code gatherSettled}, or else reported. */
  public final void markGathered() {
    UnreadOutcome open = unreadOutcome;
    if (open != null) {
      open.markGathered();
    }
  }

  /**
   * Notes that the one who was to read this has given up. A failure is then reported as soon as no
   * task is left that might read it, even on a loop that is never closed.
   */
  public final void markOrphan() {
    synchronized (lock()) {
      orphan = true;
      if (unreadOutcome != null) {
        unreadOutcome.markOrphan();
      }
    }
  }

  /** Reports the failure, or discards the value, of a done future that nobody will ever read. */
  public final void dropUnread(UnreadOutcomes reportTo) {
    markRead();
    if (isSuccess()) {
      discardValue(value());
    } else if (!endedInCancel()) {
      reportTo.report(error());
    }
  }

  /** Returns false, after discarding {@code value}, if this does not take it. */
  public final boolean complete(@Nullable T value) {
    boolean taken = offer(value);
    if (!taken) {
      discardValue(value);
    }
    return taken;
  }

  /** As {@link #complete}, but a value that is not taken stays the caller's. */
  public final boolean offer(@Nullable T value) {
    return settle(State.SUCCEEDED, value);
  }

  public final boolean fail(Throwable error) {
    return settle(State.FAILED, error);
  }

  public final boolean cancel() {
    return cancel(Cancel.PLAIN);
  }

  /** Returns whether the cancel was taken. A plain future is then done; a task only will be. */
  public boolean cancel(Cancel cancel) {
    return settleCancelled();
  }

  final boolean settleCancelled() {
    return settle(State.CANCELLED, null);
  }

  private boolean settle(State outcome, @Nullable Object payload) {
    // Before locking: describing may take another loop's lock, or call a publisher's toString.
    String description = outcome == State.FAILED && !isPrivate() ? describe() : null;
    Watcher first;
    UnreadOutcome opened;
    synchronized (lock()) {
      if (isDone() || (outcome == State.SUCCEEDED && refusesValue())) {
        return false;
      }
      first = watchers;
      watchers = null;
      result = payload;
      opened = payload == null || !tracksOutcome()
          ? null
          : keepUntilRead(outcome, payload, description, first);
      unreadOutcome = opened;
      state = outcome;
    }
    try {
      onDone();
      if (opened != null && first == null) {
        opened.onUnwatched(this);
      }
    } finally {
      Watcher.fireAll(first);
    }
    return true;
  }

  @GuardedBy("lock()")
  private @Nullable UnreadOutcome keepUntilRead(
      State outcome, Object payload, @Nullable String description, @Nullable Watcher first) {
    Throwable failure = outcome == State.FAILED ? (Throwable) payload : failureIfUnread(payload);
    Runnable discard = failure == null ? discardOf(payload) : null;
    if (failure == null ? discard == null : failure instanceof CancelledError) {
      return null;
    }
    // A value counts as a failure only if a task forgot an await, and a task needs no other lock.
    String of = description != null ? description : failure == null ? "" : describe();
    UnreadOutcome opened = new UnreadOutcome(unread(), failure, discard, of);
    assignToOwner(opened);
    if (orphan) {
      opened.markOrphan();
    }
    for (Watcher watcher = first; watcher != null; watcher = watcher.followerUpTo(first)) {
      watcher.countOn(opened);
    }
    opened.open();
    return opened;
  }

  /** Runs {@code action} on a loop, in the turn after this is done. */
  public final Watcher watch(Loop on, RunOn place, Runnable action) {
    return add(new ActionWatcher(on, place, action, ActionWatcher.Hold.UNTIL_RUN, null));
  }

  /**
   * Watches for a task that reads the outcome some turns after {@code action}. Until the watcher is
   * removed, a failure does not count as unretrieved.
   */
  public final Watcher hold(TaskState<?> reader, Runnable action) {
    return add(new ActionWatcher(
        reader.loop, RunOn.ANY_THREAD, action, ActionWatcher.Hold.READER, reader));
  }

  /** As {@link #hold}, but if the reader's loop decides this, the action runs before all else. */
  public final Watcher holdUrgently(TaskState<?> reader, Runnable action) {
    return add(new ActionWatcher(
        reader.loop, RunOn.ANY_THREAD, action, ActionWatcher.Hold.URGENT_READER, reader));
  }

  /** As {@link #hold}, for a subscriber, which may have to wait for demand first. */
  public final Watcher holdForView(Loop on, RunOn place, Runnable action) {
    return add(new ActionWatcher(on, place, action, ActionWatcher.Hold.VIEW, null));
  }

  final Watcher add(Watcher watcher) {
    watcher.aimAt(this);
    synchronized (lock()) {
      if (!isDone()) {
        watchers = watcher.joinList(watchers);
        return watcher;
      }
      if (unreadOutcome != null) {
        watcher.countOn(unreadOutcome);
      }
    }
    watcher.fire();
    return watcher;
  }

  /** Takes {@code watcher} off the list, and returns true, if this is still pending. */
  final boolean remove(Watcher watcher) {
    synchronized (lock()) {
      if (isDone()) {
        return false;
      }
      watchers = watcher.leaveList(watchers);
      return true;
    }
  }

  /** Runs {@code change} atomically with the check that this is pending. */
  protected final boolean ifPending(Runnable change) {
    synchronized (lock()) {
      if (isDone()) {
        return false;
      }
      change.run();
      return true;
    }
  }

  final @Nullable UnreadOutcome unreadOutcome() {
    return unreadOutcome;
  }

  private void discardValue(@Nullable Object value) {
    Runnable discard = value == null ? null : discardOf(value);
    if (discard != null) {
      discard.run();
    }
  }

  /** For {@code shield}: takes this, if pending, from the owner that it shares with {@code caller}. */
  public void takeFromOwner(TaskState<?> caller) {}

  /** Under the future's lock: whether it matters if nobody reads the outcome. */
  boolean tracksOutcome() {
    return unread != null;
  }

  /** Under the loop's lock: tells an unread outcome which owner it can fail, if any. */
  void assignToOwner(UnreadOutcome outcome) {}

  /** Under the future's lock: whether a cancel that was taken earlier must win over a value. */
  protected boolean refusesValue() {
    return false;
  }

  /** Under the loop's lock: returns a failure if it is a fault for nobody to read {@code value}. */
  @Nullable
  Throwable failureIfUnread(Object value) {
    return null;
  }

  /** Called once, by the thread that decided the outcome, before any watcher hears of it. */
  protected void onDone() {}

  /** Returns what discards {@code value} if nobody reads it. Neither may throw. */
  protected @Nullable Runnable discardOf(Object value) {
    return null;
  }

  /** Returns whether a {@link Source} decides this: a block's cancel ends it, and awaits are not in its stack traces. */
  public boolean isFromSource() {
    return false;
  }

  /** Returns whether this cannot end before {@code task} has. */
  public boolean needs(TaskState<?> task) {
    return false;
  }

  /** Completes "awaits ..." in a task dump. */
  public String describe() {
    return "a future";
  }
}
