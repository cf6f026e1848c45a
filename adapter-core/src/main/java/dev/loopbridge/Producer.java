package dev.loopbridge;

/**
 * A body that emits a sequence of items, and may suspend between them.
 *
 * @param <T> the items
 */
@FunctionalInterface
public interface Producer<T> {
  /** Emits the items. Returning ends the sequence, and throwing fails it. */
  void produce(Output<T> out) throws Exception;
}
