package dev.loopbridge.sync;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.CancelledError;
import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.WaitQueue;
import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A first-in, first-out queue between tasks. It holds no nulls.
 *
 * @param <T> the items
 */
public final class AsyncQueue<T> {
  private final int capacity;
  private final WaitQueue takers = new WaitQueue("an item of an AsyncQueue");
  private final WaitQueue putters = new WaitQueue("room in an AsyncQueue");
  private final WaitQueue joiners = new WaitQueue("the work of an AsyncQueue");

  // Its monitor guards it, and is taken before that of a wait queue.
  private final ArrayDeque<T> items = new ArrayDeque<>();

  // Under the monitor of items.
  private long unfinished;

  /** Creates a queue with no bound. */
  public AsyncQueue() {
    this(0);
  }

  /** Creates a queue of at most {@code capacity} items. As in asyncio, zero or less is no bound. */
  public AsyncQueue(int capacity) {
    this.capacity = capacity > 0 ? capacity : Integer.MAX_VALUE;
  }

  /** Suspends until there is room, and adds {@code item}. A cancelled call has not added it. */
  public void put(T item) {
    requireNonNull(item, "item");
    TaskState<?> task = CurrentTask.require("put()");
    task.throwIfOwnerCancelled();
    while (!add(item)) {
      awaitWhile(this::isFull, putters, task);
    }
  }

  /** Suspends until there is an item, and removes it. A cancelled call has not removed one. */
  public T take() {
    TaskState<?> task = CurrentTask.require("take()");
    task.throwIfOwnerCancelled();
    T item = remove();
    while (item == null) {
      awaitWhile(this::isEmpty, takers, task);
      item = remove();
    }
    return item;
  }

  /** Adds {@code item} if there is room, and returns whether there was. */
  public boolean offer(T item) {
    requireNonNull(item, "item");
    Headroom.ensure();
    return add(item);
  }

  /** Removes the next item, or returns null if there is none. */
  public @Nullable T poll() {
    Headroom.ensure();
    return remove();
  }

  /**
   * Says that the work on one item that was taken is finished.
   *
   * @throws IllegalStateException if called more often than items were added
   */
  public void taskDone() {
    Headroom.ensure();
    synchronized (items) {
      if (unfinished == 0) {
        throw new IllegalStateException(
            "taskDone() was called more often than items were added. Call it once for each take().");
      }
      if (--unfinished == 0) {
        joiners.grantAll();
      }
    }
    joiners.wake();
  }

  /** Suspends until {@link #taskDone} has been called for every item that was added. */
  public void join() {
    TaskState<?> task = CurrentTask.require("join()");
    WaitQueue.Waiter waiter;
    synchronized (items) {
      if (unfinished == 0) {
        return;
      }
      waiter = joiners.add(task);
    }
    waiter.await((granted, cancelled) -> {});
  }

  /** Returns the number of items in the queue. */
  public int size() {
    synchronized (items) {
      return items.size();
    }
  }

  /** Returns whether {@link #take} would suspend. */
  public boolean isEmpty() {
    return size() == 0;
  }

  /** Returns whether {@link #put} would suspend. */
  public boolean isFull() {
    return size() >= capacity;
  }

  private boolean add(T item) {
    synchronized (items) {
      if (isFull()) {
        return false;
      }
      items.add(item);
      unfinished++;
      takers.grantNext();
    }
    takers.wake();
    return true;
  }

  private @Nullable T remove() {
    T item;
    synchronized (items) {
      item = items.poll();
      if (item != null) {
        putters.grantNext();
      }
    }
    putters.wake();
    return item;
  }

  /** Waits for one grant, which only says to try again: a newcomer may have been quicker. */
  private void awaitWhile(BooleanSupplier blocked, WaitQueue line, TaskState<?> task) {
    WaitQueue.Waiter waiter;
    synchronized (items) {
      if (!blocked.getAsBoolean()) {
        return;
      }
      waiter = line.add(task);
    }
    try {
      waiter.await((granted, cancelled) -> {});
    } catch (CancelledError error) {
      synchronized (items) {
        if (!waiter.isCancelled() && !blocked.getAsBoolean()) {
          line.grantNext();
        }
      }
      line.wake();
      throw error;
    }
  }
}
