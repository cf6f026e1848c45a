package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.scheduler.Place;
import dev.loopbridge.internal.scheduler.Unchecked;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An iterator whose {@code hasNext} suspends. Any task of its loop may read it, and it lasts no
 * longer than the task that opened it.
 *
 * <p>A new item wakes only one reader, or many readers would cost the square of their number. That
 * reader may leave the item where it is, so each reader that stops waiting wakes the next.
 */
public abstract class Cursor<T> implements Iterator<T>, Rewindable<T>, Member {
  private enum State {
    OPEN,
    CLOSED,
    CLOSED_WITH_TASK,
    CANCELLED
  }

  protected final TaskState<?> opener;

  @SuppressWarnings("this-escape") // The node only keeps the reference, and is linked by open().
  private final Node node = new Node(this);

  // Written under the loop's lock.
  private volatile State state = State.OPEN;

  protected Cursor(TaskState<?> opener) {
    this.opener = opener;
  }

  /** Suspends {@code reader} until {@link #poll} has an item, or returns false at the end. */
  protected abstract boolean fetch(TaskState<?> reader);

  /** Returns the failure at which {@link #fetch} has found the end, if any, to be thrown now. */
  protected @Nullable Throwable takeFailure() {
    return null;
  }

  protected abstract void wakeNextReader();

  /** Returns the next item if it is at hand. */
  protected abstract @Nullable T poll();

  /** Frees what is held and wakes any reader. Called once, with the baton; must not throw. */
  protected abstract void release();

  /** Returns the subscription that feeds this, if any. A cancel of the opener's work takes it. */
  protected @Nullable Source source() {
    return null;
  }

  /** Returns whether a cancel of the block or task that opened this closes it. */
  protected boolean endsWithBlock() {
    return source() != null;
  }

  /** Enters this in the opener's work. Called by the opener, before anything else. */
  public final void open() {
    synchronized (opener.loop.lock) {
      node.linkBefore(opener.placeForWork());
      opener.cursors().add(this);
    }
  }

  /** Returns the node before which to link the work that feeds this. */
  @GuardedBy("opener.loop.lock")
  @SuppressWarnings("GuardedBy")
  final Node place() {
    opener.cancellation.onNewWork(null);
    return node.isLinked() ? node.end() : opener.placeForWork();
  }

  /** Returns where a builder belongs that this is subscribed to. */
  public final NestedBuilder.Site site() {
    return () -> node.isLinked()
        ? new NestedBuilder.Spot(node.end(), opener.owner(), opener.unread())
        : null;
  }

  @Override
  public final boolean awaitItem() {
    if (!isOpen()) {
      return false;
    }
    TaskState<?> reader = reader();
    reader.throwIfOwnerCancelled();
    boolean found = fetch(reader);
    wakeNextReader();
    return found;
  }

  @Override
  public final boolean hasNext() {
    if (awaitItem()) {
      return true;
    }
    if (isOpen()) {
      Throwable failure = takeFailure();
      close(State.CLOSED);
      if (failure != null) {
        throw Unchecked.rethrow(failure);
      }
    }
    if (state == State.CLOSED_WITH_TASK) {
      throw closedWithTask(); // The end was not the source's own.
    }
    if (state == State.CANCELLED) {
      reader().throwIfCancelled();
      throw PublicTypes.get().newCancelledError();
    }
    return false;
  }

  @Override
  public final T next() {
    T item = isOpen() && mayTakeAtOnce() ? poll() : null;
    while (item == null) {
      if (!hasNext()) {
        throw new NoSuchElementException("The iterator has no more items.");
      }
      item = poll();
    }
    return item;
  }

  /** Another task may be the loser of a race, and must then take nothing. */
  private boolean mayTakeAtOnce() {
    if (opener.isCaller()) {
      return true;
    }
    TaskState<?> reader = CurrentTask.orNull();
    return opener.loop.isHeld() && (reader == null || !reader.cancellation.isOwnersDue());
  }

  /** Closes, from any thread. */
  public void close() {
    if (!opener.loop.isHeld()) {
      Headroom.ensure();
    }
    close(State.CLOSED);
  }

  /** Closes {@code cursors} newest first. */
  static void closeAllWithTask(Set<Cursor<?>> cursors, Loop loop) {
    List<Cursor<?>> open;
    synchronized (loop.lock) {
      open = new ArrayList<>(cursors);
    }
    Collections.reverse(open);
    open.forEach(cursor -> cursor.close(State.CLOSED_WITH_TASK));
  }

  protected final boolean isOpen() {
    return state == State.OPEN;
  }

  private void close(State how) {
    synchronized (opener.loop.lock) {
      if (!isOpen()) {
        return;
      }
      state = how;
      node.unlink();
      opener.cursors().remove(this);
    }
    Source source = source();
    if (source != null) {
      source.cancel();
    }
    opener.loop.runOrSubmit(Place.LOOP_THREAD, this::release);
  }

  @Override
  public final boolean cancelByOwner(Sweep sweep) {
    if (endsWithBlock()) {
      sweep.silence(source());
      sweep.finishLater(this);
    }
    return true;
  }

  @Override
  public final boolean abandon(Sweep sweep, boolean begunByBlock) {
    return !begunByBlock || cancelByOwner(sweep);
  }

  @Override
  public final void finishCancel() {
    close(State.CANCELLED);
  }

  private TaskState<?> reader() {
    if (opener.isCaller()) {
      opener.thread().countSuspendingCall();
      return opener;
    }
    TaskState<?> reader = CurrentTask.require("hasNext()");
    if (reader.loop != opener.loop) {
      throw new IllegalStateException("This iterator belongs to " + opener.describe()
          + ", which runs on another loop. Open it in the task that reads it, or pass the items"
          + " through an AsyncQueue.");
    }
    return reader;
  }

  private IllegalStateException closedWithTask() {
    return new IllegalStateException("This iterator was closed when " + opener.describe()
        + ", which opened it, ended. Open it in the task that reads it: pass on the source instead"
        + " of the iterator.");
  }
}
