package dev.loopbridge;

import java.time.Duration;
import java.util.Iterator;
import java.util.List;

/**
 * A sequence whose {@code hasNext} and {@code next} suspend: asyncio's {@code async for}. They throw
 * the sequence's failure as it is, undeclared. A cancelled {@code hasNext} leaves the iterator open.
 *
 * <p>Any task of the loop that opened it may read it. It closes at its end, and at the latest when
 * the task that opened it ends; use try-with-resources to leave a loop early.
 *
 * @param <T> the items
 */
@SuppressWarnings("IterableAndIterator") // One pass only, as a stream has.
public interface AsyncIterator<T> extends Iterator<T>, Iterable<T>, AutoCloseable {
  /** Returns this iterator, so that it can head a for-each loop. */
  @Override
  default Iterator<T> iterator() {
    return this;
  }

  /**
   * Suspends until there is an item, and returns it with those that follow within {@code window}, at
   * most {@code max} in all. The list is the caller's to change, and is empty only at the end.
   *
   * <p>A failure of the sequence ends the batch, and is thrown by the next read. A cancelled call
   * leaves its items for the next read. An iterator that you implement has nowhere to keep them, so
   * there a failure or cancel is thrown at once, and the items go to the discard hook.
   */
  default List<T> nextBatch(int max, Duration window) {
    return Batch.next(this, max, window);
  }

  /** Stops the sequence. After this, {@code hasNext} is false. */
  @Override
  void close();
}
