package dev.loopbridge;

/**
 * Where a {@link Producer} sends its items. Any task of the producer's loop may use it.
 *
 * @param <T> the items
 */
public interface Output<T> {
  /**
   * Suspends until there is demand, and passes {@code item} on. The item is no longer the caller's
   * even if this throws: a bridge then discards it.
   *
   * @throws IllegalStateException if the sequence has ended
   */
  void emit(T item);
}
