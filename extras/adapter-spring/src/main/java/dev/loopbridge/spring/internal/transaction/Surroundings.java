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
 * @param own the resources of one manager's transaction, which is absent if there are none
 * @param others the resources of other managers' transactions
 */
record Surroundings(
    @Nullable TransactionContext state, Map<Object, Object> own, Map<Object, Object> others) {
  private static final Surroundings NONE = new Surroundings(null, Map.of(), Map.of());
  private static final TransactionDefinition SUSPEND =
      new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_NOT_SUPPORTED);

  /** A manager does not say which resources are its own, so this has it suspend them in a copy. */
  static Surroundings of(ReactiveTransactionManager manager) throws Exception {
    TransactionContext state = context().getOrDefault(TransactionContext.class, null);
    if (state != null && state.getSynchronizations() == null) {
      refuseIfLate();
    }
    Map<Object, Object> all =
        state == null ? new HashMap<>() : TransactionContexts.resourcesOf(state);
    if (all == null) {
      return of(manager);
    }
    all.values().removeIf(R2dbcConnections::isOnlyBorrowed);
    if (all.isEmpty()) {
      return new Surroundings(state, Map.of(), Map.of());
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
      return haveEnded() ? NONE : new Surroundings(state, all, others);
    }
  }

  /** Returns whether the caller, which was in a transaction, has outlived it, as shielded work can. */
  static boolean haveEnded() {
    return !context().hasKey(TransactionContext.class);
  }

  /** Does what a statement does first, which fails in a clean-up that a transaction gave up on. */
  private static void refuseIfLate() throws Exception {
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
