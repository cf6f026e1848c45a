package dev.loopbridge.internal.kernel;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The half of a {@link Fiber} that decides when it sees a cancel.
 *
 * <p>A plain cancel is asyncio's: it is counted, passed to whatever the task awaits, and thrown in
 * the task only if that refuses it. An owner's cancel is a mark, which any thread can set, and
 * which the task is sure to see as one {@code CancelledError} before it subscribes to anything.
 */
abstract class Cancellable<T extends @Nullable Object> extends Work<T> {
  private enum Mark {
    NONE,
    /** Came while the task was unwinding. Due once a timeout or group ends that, or at GRACE. */
    DEFERRED,
    DUE,
    SEEN
  }

  @SuppressWarnings("rawtypes")
  private static final AtomicReferenceFieldUpdater<Cancellable, Source> SOURCE =
      AtomicReferenceFieldUpdater.newUpdater(Cancellable.class, Source.class, "source");

  // Nothing tells a task that is still cleaning up after a cancel() from a task that swallowed it
  // and carried on. So the owner's cancel waits this long, in real time, and then comes anyway.
  private static final long GRACE = TimeUnit.SECONDS.toNanos(3);

  // Set after each change that may make a cancel due, so that a checkpoint costs one read.
  private volatile boolean alert;

  // Written under the loop's lock.
  private volatile Mark mark = Mark.NONE;
  private boolean unwinding;
  // Under the loop's lock.
  private int postedCancels;
  private @Nullable List<Cursor<?>> cursors;

  // The task writes; whoever marks it reads.
  private volatile @Nullable Source source;

  // Baton holder only.
  private int cancels;
  /** Those of the cancels that a timeout or group will take back. */
  private int withdrawable;

  private boolean mustCancel;

  @Nullable
  Cell<?> awaited;

  Cancellable(Ledger ledger) {
    super(ledger);
  }

  /** Passes a plain cancel on. Returns false if the task is done. */
  final boolean cancelPlainly(Cancel cancel) {
    if (!loop.isHeld()) {
      return postCancel();
    }
    if (isDone()) {
      return false;
    }
    Cancellable<?> task = this;
    for (task.cancels++; task.mark != Mark.DUE; task.cancels++) {
      Cell<?> next = task.awaited;
      if (next instanceof Cancellable<?> inner && inner.loop == loop && !inner.isDone()) {
        task = inner;
      } else {
        if (next == null || !next.cancel(cancel)) {
          task.renewCancel();
        }
        break;
      }
    }
    return true;
  }

  private boolean postCancel() {
    boolean taken = ifPending(() -> {
      postedCancels++;
      alert = true;
    });
    if (taken) {
      loop.submit(Place.ANYWHERE, this::applyPostedCancels);
    }
    return taken;
  }

  private void applyPostedCancels() {
    int posted;
    synchronized (loop.ring) {
      posted = postedCancels;
      postedCancels = 0;
    }
    for (int i = 0; i < posted; i++) {
      cancel();
    }
  }

  /** Has a cancel that is already counted thrown again, at the next suspension. */
  public final void renewCancel() {
    mustCancel = true;
    alert = true;
  }

  /** Returns the number of cancels that no timeout or group has withdrawn. */
  public final int cancelling() {
    return cancels;
  }

  /** Cancels for a timeout or group, which will {@link #uncancel} as its block ends. */
  public final void cancelUntilWithdrawn() {
    withdrawable++;
    cancel();
  }

  /** Withdraws a cancel that a timeout or group made, and returns how many are left. */
  public final int uncancel() {
    withdrawable--;
    if (cancels > 0 && --cancels == 0) {
      mustCancel = false;
      synchronized (loop.ring) {
        unwinding = false;
        if (mark == Mark.DEFERRED) {
          markDue();
        }
      }
    }
    return cancels;
  }

  /** Returns whether an owner has cancelled this task, so that nobody else need. */
  public final boolean isMarked() {
    return mark != Mark.NONE;
  }

  /** Returns whether the owner's cancel is yet to be thrown. */
  public final boolean isMarkDue() {
    return mark == Mark.DUE;
  }

  /** Returns whether the owner's cancel has been thrown. */
  public final boolean hasSeenMark() {
    return mark == Mark.SEEN;
  }

  /** Under the loop's lock: whether the task has been thrown a cancel, and has yet to end. */
  final boolean isUnwinding() {
    return unwinding && !isDone();
  }

  /** As {@link Work#doom}, for this task alone. */
  final boolean mark(List<Source> claimed) {
    if (mark != Mark.NONE || isDone()) {
      return false;
    }
    if (unwinding) {
      mark = Mark.DEFERRED;
    } else {
      // Mark, then read the source. The task names its source, then reads the mark.
      markDue();
      claim(source, claimed);
    }
    if (cursors != null) {
      for (Cursor<?> cursor : cursors) {
        claim(unwinding && cursor.isPartOfCleanUp ? null : cursor.source(), claimed);
      }
    }
    return true;
  }

  /** Under the loop's lock. */
  final void markDue() {
    mark = Mark.DUE;
    alert = true;
  }

  @Override
  final void sweep() {
    if (mark == Mark.DUE && awaited != null) {
      awaited.cancel(Cancel.BY_OWNER);
    } else if (mark == Mark.DEFERRED && cancels > withdrawable) {
      Clock.SYSTEM.schedule(this::endGrace, GRACE);
    }
  }

  private void endGrace() {
    if (isDone()) {
      return;
    }
    loop.submit(Place.LOOP_THREAD, () -> {
      synchronized (loop.ring) {
        if (mark != Mark.DEFERRED || isDone()) {
          return;
        }
        mark = Mark.NONE;
        unwinding = false;
      }
      Log.warn(describe() + " is still running three seconds after its owner's cancel, and either"
          + " swallowed an earlier cancel or is slow to clean up after it. It is cancelled again.");
      repeatOwnersCancel();
    });
  }

  /** Sends the owner's cancel again, after the grace has ended. */
  abstract void repeatOwnersCancel();

  /** Under the loop's lock. */
  final void forgetSeenMark() {
    if (mark == Mark.SEEN) {
      mark = Mark.NONE;
    }
  }

  /** Passes a cancel that came while the task was running to what it now awaits. */
  final void passOnEarlyCancel(Cell<?> cell) {
    if (alert) {
      if (mark == Mark.DUE) {
        sweep();
      } else if (mustCancel && cell.cancel()) {
        mustCancel = false;
      }
    }
  }

  /** Returns whether a cancel is due. If so, the task must now throw it. */
  public final boolean takeCancel() {
    return alert && takeCancel(false);
  }

  /** As {@link #takeCancel()}; {@code throwing} says that the task is getting a cancel anyway. */
  final boolean takeCancel(boolean throwing) {
    if (!alert && !(throwing && cancels > 0)) {
      return false;
    }
    boolean due;
    synchronized (loop.ring) {
      due = mustCancel || postedCancels > 0 || mark == Mark.DUE;
      cancels += postedCancels;
      if (mark == Mark.DUE) {
        mark = Mark.SEEN;
        cancels++; // Only now, so that no timeout entered since the mark can absorb it.
      }
      unwinding |= (due || throwing) && cancels > 0;
      postedCancels = 0;
      mustCancel = false;
      alert = false;
    }
    loop.ring.sweep(); // Fellow tasks are woken before any of them cleans up.
    return due;
  }

  @Override
  protected final boolean refusesValue() {
    return mustCancel || postedCancels > 0 || mark == Mark.DUE;
  }

  /** Names the subscription that the task awaits, for an owner to cancel: at once, if one has. */
  public final void attach(Source next) {
    source = next;
    if (mark == Mark.DUE && next.claimCancel()) {
      next.sendCancel();
    }
  }

  public final void detach() {
    SOURCE.lazySet(this, null);
  }

  /** Has {@code cursor} closed when the task ends. Called by the task itself. */
  public final void open(Cursor<?> cursor) {
    synchronized (loop.ring) {
      if (cursors == null) {
        cursors = new ArrayList<>(2);
      }
      cursors.add(cursor);
      cursor.isPartOfCleanUp = unwinding;
    }
  }

  /** Under the loop's lock. */
  final void forget(Cursor<?> cursor) {
    if (cursors != null) {
      cursors.remove(cursors.lastIndexOf(cursor));
    }
  }

  final void closeCursors() {
    if (cursors == null) {
      return;
    }
    List<Cursor<?>> open;
    synchronized (loop.ring) {
      open = new ArrayList<>(cursors);
    }
    Collections.reverse(open);
    open.forEach(Cursor::closeWithTask);
  }
}
