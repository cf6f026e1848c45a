package dev.loopbridge.spring.internal.transaction;

import dev.loopbridge.reactor.internal.transaction.TransactionContexts;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Transaction state that only one call sees, from its begin to its commit. The copy that the bridge
 * lends lasts for a single await, and the begin and the commit are separate awaits.
 */
final class PrivateContext implements AutoCloseable {
  private final Context entries = TransactionContexts.newEntries();
  private final Map<Object, Object> borrowed;
  private final boolean continuesOuter;

  private PrivateContext(Map<Object, Object> borrowed, boolean continuesOuter) {
    this.borrowed = Map.copyOf(borrowed);
    this.continuesOuter = continuesOuter;
    state().getResources().putAll(borrowed);
  }

  /** Returns a context in which a transaction can begin beside those that own {@code resources}. */
  static PrivateContext holding(Map<Object, Object> resources) {
    return new PrivateContext(resources, false);
  }

  /** Returns a context for more work in the transaction of {@code outer}. */
  static PrivateContext continuing(TransactionContext outer) {
    PrivateContext inner = new PrivateContext(outer.getResources(), true);
    TransactionContext state = inner.state();
    state.setSynchronizations(outer.getSynchronizations());
    state.setActualTransactionActive(outer.isActualTransactionActive());
    state.setCurrentTransactionName(outer.getCurrentTransactionName());
    state.setCurrentTransactionReadOnly(outer.isCurrentTransactionReadOnly());
    state.setCurrentTransactionIsolationLevel(outer.getCurrentTransactionIsolationLevel());
    return inner;
  }

  TransactionContext state() {
    return entries.get(TransactionContext.class);
  }

  /** Does nothing if the manager has begun no synchronization here. */
  void register(TransactionSynchronization synchronization) {
    Set<TransactionSynchronization> registered = state().getSynchronizations();
    if (registered != null) {
      registered.add(synchronization);
    }
  }

  /** Returns {@code context} with this state in place of its own. */
  Context in(ContextView context) {
    return Context.of(context).putAll(entries.readOnly());
  }

  /** Returns the resources that have been bound here, as opposed to borrowed. */
  List<Object> ownResources() {
    return state().getResources().entrySet().stream()
        .filter(resource -> !borrowed.containsKey(resource.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Keeps work that outlives the call from using the connections of other transactions. */
  @Override
  public void close() {
    if (!borrowed.isEmpty()) {
      state().getResources().keySet().removeAll(borrowed.keySet());
    }
    if (continuesOuter) {
      state().clear();
    }
  }
}
