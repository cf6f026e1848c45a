package dev.loopbridge.spring.internal.transaction;

import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.context;
import static java.util.Objects.requireNonNull;

import dev.loopbridge.reactor.internal.transaction.TransactionContexts;
import dev.loopbridge.reactor.internal.transaction.TransactionContexts.StateLender;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import reactor.util.context.Context;

/**
 * The transactions that a call finds in its Context.
 *
 * @param own the resources of the transaction of the call's manager; empty if it has none
 * @param others the resources of other managers' transactions
 */
record EnclosingTransactions(
    @Nullable TransactionContext state, Map<Object, Object> own, Map<Object, Object> others) {
  private static final TransactionDefinition SUSPEND =
      new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_NOT_SUPPORTED);

  /** To learn which resources are the manager's, this has it suspend its transaction in a copy. */
  static EnclosingTransactions of(ReactiveTransactionManager manager) throws Exception {
    TransactionContext state = currentState();
    if (state != null) {
      TransactionContexts.checkNotRefused(state);
    }
    Map<Object, Object> all =
        state == null ? new HashMap<>() : TransactionContexts.resourcesOf(state);
    if (all == null) {
      return of(manager);
    }
    all.values().removeIf(R2dbcConnections::isNonTransactional);
    if (all.isEmpty()) {
      return new EnclosingTransactions(state, Map.of(), Map.of());
    }
    try (PrivateContext copy = PrivateContext.holding(all)) {
      Context context = copy.in(context());
      Map<Object, Object> others = awaitSingle(manager
          .getReactiveTransaction(SUSPEND)
          .flatMap(suspension -> {
            Map<Object, Object> left = Map.copyOf(copy.state().getResources());
            return manager.commit(suspension).thenReturn(left);
          })
          .contextWrite(context));
      all.keySet().removeAll(others.keySet());
      var found = new EnclosingTransactions(state, all, others);
      return found.areCurrent() ? found : of(manager);
    }
  }

  /** Returns whether the call is in any transaction, even an "empty" one such as SUPPORTS begins. */
  boolean isSynchronizationActive() {
    return state != null && state.getSynchronizations() != null;
  }

  /** Returns whether the caller is still in these transactions. Shielded work can outlive them. */
  boolean areCurrent() {
    return state == currentState();
  }

  private static @Nullable TransactionContext currentState() {
    return context().getOrDefault(TransactionContext.class, null);
  }

  /** Returns the bridge's part in the transaction that the call is in. */
  Stream<StateLender> lenders() {
    return Synchronizations.ofType(StateLender.class, shared());
  }

  /** Returns the state of the transaction that the call is in, which its siblings share. */
  TransactionContext shared() {
    return requireNonNull(state);
  }
}
