package dev.loopbridge.internal.kernel;

import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An outcome that is decided once, by any thread, and the watchers who wait for it. It stands
 * behind every future, and every suspension is a wait for one.
 *
 * <p>A cell with a {@link Ledger} enters there a failure, or a value that needs discarding, until
 * somebody reads it. A cell without one is private to the task that awaits it.
 */
public class Cell<T extends @Nullable Object> {
  private enum State {
    PENDING,
    SUCCEEDED,
    FAILED,
    CANCELLED
  }

  public final Loop loop;
  final @Nullable Ledger ledger;

  // Written under the loop's lock. The state is written last, and publishes the two below it.
  private volatile State state = State.PENDING;
  private @Nullable Object result;
  private Ledger.@Nullable Entry entry;
  // Under the loop's lock. A circular list, oldest first; null once the cell is done.
  private @Nullable Watcher watchers;
  // Under the loop's lock.
  boolean orphan;
  // Written under the loop's lock. The body whose work this is; a body is its own owner.
  @Nullable
  Fiber<?> owner;

  public Cell(Loop loop, @Nullable Ledger ledger) {
    this.loop = loop;
    this.ledger = ledger;
  }

  /** Creates a cell whose failure, if nobody retrieves it, counts against its creator's owner. */
  protected Cell(Loop loop, Ledger ledger, @Nullable Fiber<?> creator) {
    this(loop, ledger);
    this.owner = creator == null ? null : creator.owner;
  }

  /** Returns the ledger of a cell that is not private. */
  public final Ledger ledger() {
    return Unchecked.cast(ledger);
  }

  public final boolean isDone() {
    return state != State.PENDING;
  }

  public final boolean isSuccess() {
    return state == State.SUCCEEDED;
  }

  public final boolean isCancelled() {
    return state == State.CANCELLED;
  }

  /** Returns whether the cell was cancelled, or failed because something that it awaited was. */
  public final boolean endedInCancel() {
    return isCancelled() || (state == State.FAILED && loop.model.isCancelledError(error()));
  }

  /** Returns the value of a successful cell, without counting as reading it. */
  public final T value() {
    return Unchecked.cast(result);
  }

  /** Returns what a failed or cancelled cell throws, without counting as reading it. */
  public final Throwable error() {
    return isCancelled() ? loop.model.newCancelledError() : Unchecked.cast(result);
  }

  /** Reads a done cell: returns its value or throws its failure, checked or not. */
  public final T get() {
    markRead();
    if (isSuccess()) {
      return value();
    }
    Throwable error = error();
    throw Unchecked.rethrow(isFromPublisher() && !isCancelled() ? AwaitSite.addTo(error) : error);
  }

  /** Notes that the outcome has reached somebody, and so is no longer the library's concern. */
  public void markRead() {
    Ledger.Entry open = entry;
    if (open != null) {
      open.claim();
    }
  }

  /** Sends a failure that nobody reads to the exception handler, instead of failing the owner. */
  public final void excuse() {
    Ledger.Entry open = entry;
    if (open != null) {
      open.excuse();
    }
  }

  /**
   * Notes that the one who was to read this has given up. A failure is then reported as soon as no
   * task is left that might read it, even on a loop that is never closed.
   */
  public final void orphan() {
    synchronized (loop.ring) {
      orphan = true;
      if (entry != null) {
        entry.orphan();
      }
    }
  }

  /** Reports the failure, or discards the value, of a done cell that nobody will ever read. */
  public final void abandon(Ledger reportTo) {
    markRead();
    if (isSuccess()) {
      discard(value());
    } else if (!endedInCancel()) {
      reportTo.report(error());
    }
  }

  /** Returns false, after discarding {@code value}, if the cell does not take it. */
  public final boolean complete(@Nullable T value) {
    boolean taken = settle(State.SUCCEEDED, value);
    if (!taken) {
      discard(value);
    }
    return taken;
  }

  public final boolean fail(Throwable error) {
    return settle(State.FAILED, error);
  }

  public final boolean cancel() {
    return cancel(Cancel.PLAIN);
  }

  /** Returns whether the cancel was taken. A plain cell is then done; a task only will be. */
  public boolean cancel(Cancel cancel) {
    return settleCancelled();
  }

  final boolean settleCancelled() {
    return settle(State.CANCELLED, null);
  }

  private boolean settle(State outcome, @Nullable Object payload) {
    Watcher first;
    Ledger.Entry opened = null;
    synchronized (loop.ring) {
      if (isDone() || (outcome == State.SUCCEEDED && refusesValue())) {
        return false;
      }
      first = watchers;
      watchers = null;
      result = payload;
      if (ledger != null && payload != null) {
        opened = outcome == State.FAILED
            ? ledger.enterFailure(this, (Throwable) payload)
            : ledger.enterValue(this, payload, discarder());
        for (Watcher w = first; opened != null && w != null; w = w.followerUpTo(first)) {
          w.countOn(opened);
        }
      }
      entry = opened;
      state = outcome;
    }
    onDone();
    if (opened != null && first == null) {
      opened.unwatched(this);
    }
    Watcher.fireAll(first);
    return true;
  }

  /** Runs {@code action} on {@code loop}, in the turn after the cell is done. */
  public final Watcher watch(Loop on, Place place, Runnable action) {
    return add(new Watcher(on, place, action, Watcher.Claim.UNTIL_RUN));
  }

  /**
   * Watches for a task that reads the outcome some turns after {@code action}. Until the watcher is
   * removed, a failure does not count as unretrieved.
   */
  public final Watcher hold(Fiber<?> reader, Runnable action) {
    // Only fellow work may hold up the owner, which would wait for it anyway.
    Watcher.Claim claim =
        reader.owner == owner ? Watcher.Claim.UNTIL_REMOVED : Watcher.Claim.UNTIL_RUN;
    return add(new Watcher(reader.loop, Place.ANYWHERE, action, claim));
  }

  /** As {@link #hold}, for a subscriber, which may have to wait for demand first. */
  public final Watcher holdForView(Loop on, Place place, Runnable action) {
    return add(new Watcher(on, place, action, Watcher.Claim.VIEW));
  }

  final Watcher add(Watcher watcher) {
    watcher.cell = this;
    synchronized (loop.ring) {
      if (!isDone()) {
        watchers = watcher.joinList(watchers);
        return watcher;
      }
      if (entry != null) {
        watcher.countOn(entry);
      }
    }
    watcher.fire();
    return watcher;
  }

  /** Takes {@code watcher} off the list, if the cell is still pending. */
  final void remove(Watcher watcher) {
    synchronized (loop.ring) {
      if (!isDone()) {
        watchers = watcher.leaveList(watchers);
      }
    }
  }

  /** Removes the watchers whose action matches, and returns how many. */
  public final int unwatch(Predicate<Runnable> matches) {
    int removed = 0;
    synchronized (loop.ring) {
      for (Watcher watcher : Watcher.list(watchers)) {
        if (watcher.action != null && matches.test(watcher.action)) {
          watchers = watcher.leaveList(watchers);
          removed++;
        }
      }
    }
    return removed;
  }

  /** Frees a pending cell from the owner that it shares with {@code caller}. */
  public void free(Fiber<?> caller) {
    loop.ring.free(this, caller);
  }

  /** Runs {@code change} atomically with the check that the cell is pending. */
  protected final boolean ifPending(Runnable change) {
    synchronized (loop.ring) {
      if (isDone()) {
        return false;
      }
      change.run();
      return true;
    }
  }

  private void discard(@Nullable Object value) {
    Consumer<Object> discarder = discarder();
    if (value != null && discarder != null) {
      discarder.accept(value);
    }
  }

  /** Asked under the loop's lock: whether a cancel that was taken earlier must win over a value. */
  protected boolean refusesValue() {
    return false;
  }

  /** Called once, by the thread that decided the outcome, before any watcher hears of it. */
  protected void onDone() {}

  /** Returns what takes a value that nobody reads. It must not throw. */
  protected @Nullable Consumer<Object> discarder() {
    return null;
  }

  /** Returns whether the failure is a publisher's, whose stack says nothing of who awaited it. */
  public boolean isFromPublisher() {
    return false;
  }

  /** Returns whether this cannot end before {@code task} has. */
  public boolean needs(Fiber<?> task) {
    return false;
  }

  /** Completes "awaits ..." in a task dump. */
  public String describe() {
    return "a future";
  }
}
