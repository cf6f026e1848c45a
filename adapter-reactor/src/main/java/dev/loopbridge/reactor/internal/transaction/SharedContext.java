package dev.loopbridge.reactor.internal.transaction;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import reactor.util.context.Context;

/**
 * The {@link TransactionContext} that Spring gave a body. Views are copied from it, and their changes
 * are merged back into it. The transaction's monitor guards it.
 */
final class SharedContext {
  private final Context entries;
  private final TransactionContext original;
  private final Set<TransactionSynchronization> synchronizations;
  private final @Nullable String name;
  private final @Nullable Integer isolation;
  private final boolean readOnly;
  private final boolean actual;

  /** The resources last seen in the original, which has none while suspended or after a savepoint. */
  private Map<Object, Object> resources = new HashMap<>();

  SharedContext(Context context, Set<TransactionSynchronization> synchronizations) {
    this.entries = TransactionContexts.entriesOf(context);
    this.original = context.get(TransactionContext.class);
    this.synchronizations = synchronizations;
    this.name = original.getCurrentTransactionName();
    this.isolation = original.getCurrentTransactionIsolationLevel();
    this.readOnly = original.isCurrentTransactionReadOnly();
    this.actual = original.isActualTransactionActive();
    refresh();
  }

  boolean is(TransactionContext context) {
    return context == original;
  }

  Context putInto(Context context) {
    return TransactionContexts.removeFrom(context).putAll(entries.readOnly());
  }

  /** Replaces a resource in the remembered map. The caller replaces it in the original. */
  void replace(Object key, Object resource, Object replacement) {
    resources.replace(key, resource, replacement);
  }

  private boolean isSuspended() {
    return original.getSynchronizations() != synchronizations;
  }

  private void refresh() {
    Map<Object, Object> now = isSuspended() ? null : TransactionContexts.resourcesOf(original);
    if (now != null && !isSuspended()) {
      resources = now;
    }
  }

  /** Makes {@code copy} describe the transaction, and returns the resources that it now has. */
  Map<Object, Object> copyTo(TransactionContext copy) {
    refresh();
    copy.setCurrentTransactionName(name);
    copy.setCurrentTransactionIsolationLevel(isolation);
    copy.setCurrentTransactionReadOnly(readOnly);
    copy.setActualTransactionActive(actual);
    copy.getResources().keySet().retainAll(resources.keySet());
    copy.getResources().putAll(resources);
    return new HashMap<>(resources);
  }

  /**
   * Applies the changes that turned a copy's resources from {@code before} into {@code now}. Returns
   * false, and applies none, if another copy has already bound one of the new keys.
   */
  boolean merge(Map<Object, Object> before, Map<Object, Object> now) {
    if (before.equals(now)) {
      return true;
    }
    refresh();
    if (now.keySet().stream()
        .anyMatch(key -> !before.containsKey(key) && resources.containsKey(key))) {
      return false;
    }
    Map<Object, Object> target = isSuspended() ? resources : original.getResources();
    target.keySet().removeIf(key -> before.containsKey(key) && !now.containsKey(key));
    now.forEach((key, value) -> {
      if (!value.equals(before.get(key))) {
        target.put(key, value);
      }
    });
    return true;
  }
}
