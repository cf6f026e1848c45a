package dev.loopbridge.sync;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Rewindable;
import dev.loopbridge.internal.task.TaskState;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One consumer of a queue. {@code hasNext} takes the item, or another consumer might. */
final class QueueIterator<T> implements AsyncIterator<T>, Rewindable<T> {
  private final AsyncQueue<T> queue;
  // Any thread may close the iterator. Whoever takes the item from here must pass it on.
  private final AtomicReference<@Nullable T> held = new AtomicReference<>();
  private final AtomicInteger readers = new AtomicInteger();
  private volatile boolean closed;

  QueueIterator(AsyncQueue<T> queue) {
    this.queue = queue;
  }

  @Override
  public boolean hasNext() {
    boolean found = awaitItem();
    if (!found && !closed) {
      queue.throwCauseIfAny();
    }
    return found;
  }

  @Override
  public boolean awaitItem() {
    if (held.get() != null) {
      return true;
    }
    T item = take(CurrentTask.require("hasNext()"));
    if (item == null) {
      return false;
    }
    if (!held.compareAndSet(null, item)) {
      queue.giveBack(item); // Another task is reading this iterator too.
    }
    if (closed) {
      giveBackHeld();
      return false;
    }
    return true;
  }

  private @Nullable T take(TaskState<?> task) {
    task.cancellation.throwIfOwnerCancelIsDue();
    T item = closed ? null : queue.remove();
    if (item != null) {
      return item;
    }
    readers.incrementAndGet();
    try {
      return queue.awaitItem(task, () -> closed);
    } finally {
      readers.decrementAndGet();
    }
  }

  @Override
  public T next() {
    T item = held.getAndSet(null);
    while (item == null) {
      if (!hasNext()) {
        throw new NoSuchElementException("The iterator has no more items.");
      }
      item = held.getAndSet(null);
    }
    return item;
  }

  @Override
  public void pushBack(T item) {
    giveBackHeld();
    queue.giveBack(item);
  }

  @Override
  public void close() {
    Headroom.ensure();
    closed = true;
    giveBackHeld();
    if (readers.get() > 0) {
      queue.wakeTakers();
    }
  }

  private void giveBackHeld() {
    T item = held.getAndSet(null);
    if (item != null) {
      queue.giveBack(item);
    }
  }
}
