package dev.loopbridge.sync;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.Async;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.CancelledError;
import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.WaitQueue;
import java.time.Duration;
import java.util.Comparator;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A queue between tasks: first in, first out, unless it has a comparator. It holds no nulls. Closing
 * it tells the consumers that no more is coming:
 *
 * <pre>{@code
 * AsyncQueue<Job> jobs = new AsyncQueue<>(100);
 * createTask(() -> {
 *   try {
 *     forEach(incoming, jobs::put);
 *     jobs.close();
 *   } catch (Throwable broken) {
 *     jobs.close(broken); // Or the reader would take a broken feed for its end.
 *     throw broken;
 *   }
 * });
 * for (Job job : jobs) {
 *   await(store.save(job));
 * }
 * }</pre>
 *
 * @param <T> the items
 */
public final class AsyncQueue<T> implements Iterable<T>, AutoCloseable {
  private final int capacity;
  private final WaitQueue takers = new WaitQueue("an item of an AsyncQueue");
  private final WaitQueue putters = new WaitQueue("room in an AsyncQueue");
  private final WaitQueue joiners = new WaitQueue("the work of an AsyncQueue");

  // Its monitor guards it, and is taken before that of a wait queue.
  private final Backlog<T> items;

  // Under the monitor of items.
  private long unfinished;
  // Written under that monitor.
  private volatile boolean closed;
  // Written before closed, which publishes it.
  private @Nullable Throwable cause;

  /** Creates a queue with no bound. */
  public AsyncQueue() {
    this(0);
  }

  /** Creates a queue of at most {@code capacity} items. As in asyncio, zero or less is no bound. */
  public AsyncQueue(int capacity) {
    this(new Backlog.Fifo<>(), capacity);
  }

  /** As {@link #AsyncQueue(int)}, but the least item leaves first; of equal ones, the oldest. */
  public AsyncQueue(int capacity, Comparator<? super T> comparator) {
    this(new Backlog.Sorted<>(requireNonNull(comparator, "comparator")), capacity);
  }

  private AsyncQueue(Backlog<T> items, int capacity) {
    this.items = items;
    this.capacity = capacity > 0 ? capacity : Integer.MAX_VALUE;
  }

  /**
   * Suspends until there is room, and adds {@code item}. A call that throws has not added it.
   *
   * @throws QueueClosedException if the queue is closed, or closes meanwhile
   */
  public void put(T item) {
    requireNonNull(item, "item");
    TaskState<?> task = CurrentTask.require("put()");
    task.cancellation.throwIfOwnerCancelIsDue();
    try {
      while (!add(item)) {
        awaitWhile(this::isFull, putters, task);
      }
    } catch (RuntimeException refused) {
      putters.wakeAll(); // If the comparator threw, the room that this was granted is still there.
      throw refused;
    }
  }

  /**
   * Suspends until there is an item, and removes it. A cancelled call has not removed one.
   *
   * @throws QueueClosedException once the queue is closed and empty; or, undeclared, the cause that
   *     it was {@linkplain #close(Throwable) closed with}
   */
  public T take() {
    TaskState<?> task = CurrentTask.require("take()");
    task.cancellation.throwIfOwnerCancelIsDue();
    T item = awaitItem(task, () -> false);
    if (item == null) {
      throwCauseIfAny();
      throw new QueueClosedException(
          "The queue is closed and empty, so no item will come."
              + " To stop at its end, read it with for (T item : queue).",
          null);
    }
    return item;
  }

  /**
   * As {@link #take}, but returns null if no item comes within {@code limit}.
   *
   * @throws QueueClosedException once the queue is closed and empty
   */
  public @Nullable T poll(Duration limit) {
    requireNonNull(limit, "limit");
    CurrentTask.require("poll()").cancellation.throwIfOwnerCancelIsDue();
    T item = remove();
    try {
      return item != null ? item : Async.withTimeoutOrEmpty(limit, this::take).orElse(null);
    } catch (Exception closedMeanwhile) {
      throw Unchecked.rethrow(closedMeanwhile);
    }
  }

  /**
   * Adds {@code item} if there is room, and returns whether there was.
   *
   * @throws QueueClosedException if the queue is closed
   */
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
   * Returns an iterator that takes items as {@link #take} does, and ends once the queue is closed
   * and empty. Each item goes to one consumer. Closing the iterator leaves the queue open, and puts
   * back an item that {@code hasNext} took and {@code next} has not returned.
   */
  @Override
  public AsyncIterator<T> iterator() {
    return new QueueIterator<>(this);
  }

  /** Refuses further items, also of those who are waiting to put one. What is queued can be taken. */
  @Override
  public void close() {
    closeWith(null);
  }

  /**
   * As {@link #close()}, for a feed that has broken. Once the queue is empty, {@link #take} and its
   * iterators throw {@code cause}, undeclared. What {@link #put} and {@link #offer} throw has it as its
   * cause.
   *
   * <p>Only the first close counts. So call this before a try-with-resources closes the queue, not in
   * that statement's {@code catch}.
   */
  public void close(Throwable cause) {
    closeWith(requireNonNull(cause, "cause"));
  }

  private void closeWith(@Nullable Throwable failure) {
    Headroom.ensure();
    synchronized (items) {
      if (!closed) {
        cause = failure;
        closed = true;
      }
    }
    takers.wakeAll();
    putters.wakeAll();
  }

  /** Returns whether {@link #close} has been called. */
  public boolean isClosed() {
    return closed;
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

  /** Returns whether the queue has no item. */
  public boolean isEmpty() {
    return size() == 0;
  }

  /** Returns whether the queue has no room. */
  public boolean isFull() {
    return size() >= capacity;
  }

  @Override
  public String toString() {
    return "AsyncQueue[size " + size() + (capacity == Integer.MAX_VALUE ? "" : " of " + capacity)
        + (closed ? ", closed, " : ", ") + takers.size() + " waiting to take, " + putters.size()
        + " waiting to put]";
  }

  private boolean add(T item) {
    synchronized (items) {
      if (closed) {
        throw new QueueClosedException(
            "The queue is closed, and takes no more items. Close it"
                + " after its last producer has ended, or catch QueueClosedException in the producer.",
            cause);
      }
      if (items.size() >= capacity) {
        return false;
      }
      items.add(item);
      unfinished++;
      takers.grantNext();
    }
    takers.wake();
    return true;
  }

  @Nullable
  T remove() {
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

  /** For a reader that has found the queue closed and empty. */
  void throwCauseIfAny() {
    if (cause != null) {
      throw Unchecked.rethrow(cause);
    }
  }

  /** Undoes a removal, even if the queue has since filled up or closed. */
  void giveBack(T item) {
    synchronized (items) {
      items.addFirst(item);
      takers.grantNext();
    }
    takers.wake();
  }

  /** Returns null at the queue's end, or once {@code givesUp} holds and the takers are woken. */
  @Nullable
  T awaitItem(TaskState<?> task, BooleanSupplier givesUp) {
    while (!givesUp.getAsBoolean()) {
      boolean lastChance = closed;
      T item = remove();
      if (item != null || lastChance) {
        return item;
      }
      awaitWhile(() -> isEmpty() && !givesUp.getAsBoolean(), takers, task);
    }
    return null;
  }

  void wakeTakers() {
    synchronized (items) {
      takers.grantAll();
    }
    takers.wake();
  }

  /** Waits for one grant, which only says to try again: a newcomer may have been quicker. */
  private void awaitWhile(BooleanSupplier blocked, WaitQueue line, TaskState<?> task) {
    WaitQueue.Waiter waiter;
    synchronized (items) {
      if (closed || !blocked.getAsBoolean()) {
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
