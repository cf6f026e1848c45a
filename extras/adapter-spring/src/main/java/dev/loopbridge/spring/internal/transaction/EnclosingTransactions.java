package dev.loopbridge.spring.internal.transaction;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.context;
import static java.util.Objects.requireNonNull;

import dev.loopbridge.reactor.internal.transaction.TransactionContexts;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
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
  private static final EnclosingTransactions NONE =
      new EnclosingTransactions(null, Map.of(), Map.of());
  private static final TransactionDefinition SUSPEND =
      new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_NOT_SUPPORTED);

  /** To learn which resources are the manager's, this has it suspend its transaction in a copy. */
  static EnclosingTransactions of(ReactiveTransactionManager manager) throws Exception {
    TransactionContext state = context().getOrDefault(TransactionContext.class, null);
    if (state != null && state.getSynchronizations() == null) {
      refuseIfCleanUpOutlastedTransaction();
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
      return haveEnded() ? NONE : new EnclosingTransactions(state, all, others);
    }
  }

  /** Returns whether the caller, which was in a transaction, has outlived it, as shielded work can. */
  static boolean haveEnded() {
    return !context().hasKey(TransactionContext.class);
  }

  /** Registers a synchronization, which the bridge refuses once a transaction has given up waiting. */
  private static void refuseIfCleanUpOutlastedTransaction() throws Exception {
    await(TransactionSynchronizationManager.forCurrentTransaction()
        .onErrorComplete(NoTransactionException.class) // Shielded work, which has just left it.
        .filter(TransactionSynchronizationManager::isSynchronizationActive)
        .doOnNext(ended -> ended.registerSynchronization(new TransactionSynchronization() {})));
  }

  /** Returns the state of the transaction that the call is in, which its siblings share. */
  TransactionContext shared() {
    return requireNonNull(state);
  }
}
