package dev.loopbridge.reactor.internal.transaction;

import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionContext;
import reactor.util.context.Context;

/**
 * The Context of an await, which notices when the source uses the transaction. Spring reads the
 * transaction's state with {@link #get} before each statement, whatever the database.
 *
 * <p>A transactional operator or method puts the state in again. That counts as one use, and the
 * reads beneath it do not. So the view can take that one use back if the operator suspends the
 * transaction and does not join it.
 */
final class WatchedContext implements Context {
  private final Context entries;
  private final TransactionContext state;
  private final Runnable onUse;
  private final boolean countsReads;

  WatchedContext(Context entries, TransactionContext state, Runnable onUse) {
    this(entries, state, onUse, true);
  }

  private WatchedContext(
      Context entries, TransactionContext state, Runnable onUse, boolean countsReads) {
    this.entries = entries;
    this.state = state;
    this.onUse = onUse;
    this.countsReads = countsReads;
  }

  @Override
  @SuppressWarnings("TypeParameterUnusedInFormals") // As Reactor declares it.
  public <T> T get(Object key) {
    if (countsReads && key == TransactionContext.class) {
      onUse.run();
    }
    return entries.get(key);
  }

  /** Does not count as a use. The bridge and the starter read the state this way. */
  @Override
  public <T> @Nullable T getOrDefault(Object key, @Nullable T otherwise) {
    return entries.getOrDefault(key, otherwise);
  }

  @Override
  public Context put(Object key, Object value) {
    Context next = entries.put(key, value);
    if (key != TransactionContext.class) {
      return new WatchedContext(next, state, onUse, countsReads);
    }
    if (value != state) {
      return next;
    }
    onUse.run();
    return new WatchedContext(next, state, onUse, false);
  }

  @Override
  public Context delete(Object key) {
    Context next = entries.delete(key);
    return key == TransactionContext.class
        ? next
        : new WatchedContext(next, state, onUse, countsReads);
  }

  @Override
  public boolean hasKey(Object key) {
    return entries.hasKey(key);
  }

  @Override
  public int size() {
    return entries.size();
  }

  @Override
  public Stream<Map.Entry<Object, Object>> stream() {
    return entries.stream();
  }

  @Override
  public String toString() {
    return entries.toString();
  }
}
