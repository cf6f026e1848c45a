package dev.loopbridge;

import java.util.Iterator;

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

  /** Stops the sequence. After this, {@code hasNext} is false. */
  @Override
  void close();
}
