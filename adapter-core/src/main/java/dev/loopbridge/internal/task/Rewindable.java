package dev.loopbridge.internal.task;

/** An iterator from which a batch can be read without losing an item to a cancel or a failure. */
public interface Rewindable<T> {
  /** As {@code hasNext}, but a failure of the sequence gives false, and is left for that to throw. */
  boolean awaitItem();

  /** Has {@code item} read before all others. */
  void pushBack(T item);
}
