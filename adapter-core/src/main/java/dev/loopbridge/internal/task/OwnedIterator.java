package dev.loopbridge.internal.task;

import dev.loopbridge.CancelledError;
import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.scheduler.Unchecked;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * An iterator whose {@code hasNext} suspends. Any task of its loop may read it, and it lasts no
 * longer than the task that opened it.
 *
 * <p>A new item wakes only one reader, or many readers would cost the square of their number. That
 * reader may leave the item where it is, so each reader that stops waiting wakes the next.
 */
public abstract class OwnedIterator<T> implements Iterator<T>, Rewindable<T>, Member {
  private enum State {
    OPEN,
    CLOSED,
    CLOSED_WITH_TASK,
    CANCELLED
  }

  protected final TaskState<?> opener;

  @SuppressWarnings("this-escape") // Both only keep the reference until open().
  private final Runnable closeWithTask = this::closeAsTaskEnds;

  @SuppressWarnings("this-escape")
  final Node node = new Node(this);

  // Written under the loop's lock.
  private volatile State state = State.OPEN;

  protected OwnedIterator(TaskState<?> opener) {
    this.opener = opener;
  }

  /** Suspends {@code reader} until {@link #poll} has an item, or returns false at the end. */
  protected abstract boolean fetch(TaskState<?> reader);

  /** Returns the failure at which {@link #fetch} has found the end, if any, to be thrown now. */
  protected @Nullable Throwable takeFailure() {
    return null;
  }

  /** Wakes one task that is waiting in {@link #fetch}, if there is any. */
  protected abstract void wakeNextReader();

  /** Returns the next item if it is at hand. */
  protected abstract @Nullable T poll();

  /** Frees what is held and wakes any reader. Called once, with the baton; must not throw. */
  protected abstract void release();

  /** Returns the subscription that feeds this, if any. It is cancelled with the opener's work. */
  protected @Nullable Source source() {
    return null;
  }

  /** Returns whether a cancel of the block or task that opened this closes it. */
  protected boolean endsWithBlock() {
    return source() != null;
  }

  /** Enters this in the opener's work. Called by the opener, before anything else. */
  public final void open() {
    synchronized (opener.loop.tree) {
      opener.loop.tree.link(node, opener.positionForNewWork());
      opener.atEnd().add(closeWithTask);
    }
  }

  /** Starts the task that feeds this, as the opener's work, whoever is reading just now. */
  protected final void startProducer(TaskState<?> producer) {
    producer.startAt(opener, this::positionForProducer);
  }

  private Node positionForProducer() {
    TaskTree tree = opener.loop.tree;
    synchronized (tree) {
      return tree.contains(node) ? tree.endOf(node) : opener.positionForNewWork();
    }
  }

  @Override
  public final boolean awaitItem() {
    if (!isOpen()) {
      return false;
    }
    TaskState<?> reader = reader();
    reader.cancellation.throwIfOwnerCancelIsDue();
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
      throw closedWithTask(); // Returning false would pass for the source's own end.
    }
    if (state == State.CANCELLED) {
      reader().cancellation.throwIfDue();
      throw new CancelledError();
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

  /** A task that has lost a race must take no item, so its owner's cancel comes first. */
  private boolean mayTakeAtOnce() {
    if (opener.isCaller()) {
      return true;
    }
    TaskState<?> reader = CurrentTask.orNull();
    return opener.loop.isHeld() && (reader == null || !reader.cancellation.mustThrowOwnerCancel());
  }

  /** Closes, from any thread. */
  public void close() {
    if (!opener.loop.isHeld()) {
      Headroom.ensure();
    }
    close(State.CLOSED);
  }

  private void closeAsTaskEnds() {
    close(State.CLOSED_WITH_TASK);
  }

  protected final boolean isOpen() {
    return state == State.OPEN;
  }

  private void close(State how) {
    synchronized (opener.loop.tree) {
      if (!isOpen()) {
        return;
      }
      state = how;
      opener.loop.tree.unlink(node);
      opener.atEnd().remove(closeWithTask);
    }
    Source source = source();
    if (source != null) {
      source.cancel();
    }
    opener.loop.runOrSubmit(RunOn.LOOP_THREAD, this::release);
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
