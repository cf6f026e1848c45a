package dev.loopbridge.reactor.internal.transaction;

import dev.loopbridge.internal.task.TaskState;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import reactor.util.context.Context;

/**
 * The {@link TransactionContext} that Spring gave a body. Views are copied from it, and their changes
 * are merged back into it. The transaction's monitor guards it.
 */
final class SharedContext {
  private final Transaction transaction;
  /** The context of the await that this one's body runs under, if that is in the same transaction. */
  private final @Nullable SharedContext outer;

  private final Context entries;
  private final TransactionContext original;
  private final Set<TransactionSynchronization> synchronizations;
  private final @Nullable String name;
  private final @Nullable Integer isolation;
  private final boolean readOnly;
  private final boolean actual;

  /** The resources last seen in the original, which has none while suspended or after a savepoint. */
  private Map<Object, Object> resources = new HashMap<>();

  /** The uses through this context, by task. A task is also charged with those of its own work. */
  private final Map<TaskState<?>, Uses> usesByTask = new WeakHashMap<>();

  SharedContext(
      Transaction transaction,
      @Nullable SharedContext outer,
      Context context,
      Set<TransactionSynchronization> synchronizations) {
    this.transaction = transaction;
    this.outer = outer;
    this.entries = TransactionContexts.entriesOf(context);
    this.original = TransactionContexts.stateIn(context);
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

  /** Returns whether this is {@code context}, or belongs to a body that runs inside its body. */
  boolean isInside(TransactionContext context) {
    return is(context) || (outer != null && outer.isInside(context));
  }

  Uses usesOf(TaskState<?> task) {
    return usesByTask.computeIfAbsent(task, first -> new Uses(transaction));
  }

  boolean hasUndoneUsesOf(TaskState<?> task) {
    Uses uses = usesByTask.get(task);
    return uses != null && uses.areUndone();
  }

  void onRollbackToSavepoint() {
    usesByTask.values().forEach(Uses::onRollbackToSavepoint);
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
