package dev.loopbridge.internal.kernel;

import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * An iterator whose {@code hasNext} suspends. Any task of its loop may read it, and it lasts no
 * longer than the task that opened it.
 */
public abstract class Cursor<T> implements Iterator<T> {
  private enum State {
    OPEN,
    CLOSED,
    CLOSED_WITH_TASK
  }

  protected final Fiber<?> opener;
  // Under the loop's lock.
  boolean isPartOfCleanUp;
  // Written under the loop's lock.
  private volatile State state = State.OPEN;

  protected Cursor(Fiber<?> opener) {
    this.opener = opener;
  }

  /** Suspends {@code reader} until {@link #poll} has an item, or returns false at the end. */
  protected abstract boolean fetch(Fiber<?> reader);

  /** Returns the next item if it is at hand. */
  protected abstract @Nullable T poll();

  /** Frees what is held and wakes any reader. Called once, with the baton; must not throw. */
  protected abstract void release();

  /** Returns the subscription to cancel at once, on the thread that closes or cancels this. */
  protected @Nullable Source source() {
    return null;
  }

  @Override
  public final boolean hasNext() {
    if (state == State.CLOSED_WITH_TASK) {
      throw closedWithTask();
    }
    if (!isOpen()) {
      return false;
    }
    if (fetch(reader())) {
      return true;
    }
    if (state == State.CLOSED_WITH_TASK) {
      throw closedWithTask(); // The end was not the source's own.
    }
    close(State.CLOSED);
    return false;
  }

  @Override
  public final T next() {
    T item = isOpen() && opener.loop.isHeld() ? poll() : null;
    while (item == null) {
      if (!hasNext()) {
        throw new NoSuchElementException("The iterator has no more items.");
      }
      item = poll();
    }
    return item;
  }

  /** Closes, from any thread. */
  public void close() {
    close(State.CLOSED);
  }

  final void closeWithTask() {
    close(State.CLOSED_WITH_TASK);
  }

  protected final boolean isOpen() {
    return state == State.OPEN;
  }

  private void close(State how) {
    synchronized (opener.loop.ring) {
      if (!isOpen()) {
        return;
      }
      state = how;
      opener.forget(this);
    }
    Source source = source();
    if (source != null && source.claimCancel()) {
      source.sendCancel();
    }
    opener.loop.runOrSubmit(Place.LOOP_THREAD, this::release);
  }

  private Fiber<?> reader() {
    if (opener.isCaller()) {
      return opener;
    }
    Fiber<?> reader = Fiber.require("hasNext()");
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
