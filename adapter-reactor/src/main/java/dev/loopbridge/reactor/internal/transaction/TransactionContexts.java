package dev.loopbridge.reactor.internal.transaction;

import static java.util.Objects.requireNonNull;

import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionContextManager;
import reactor.util.context.Context;

/** Spring's transaction state in a Context, for the bridge and the starter. Needs spring-tx. */
@SuppressWarnings("exports") // Only the starter reads this, and it has Spring.
public final class TransactionContexts {
  /** The Context's keys for the {@link TransactionContext} and for Spring's private holder of it. */
  private static final List<Object> KEYS =
      newEntries().stream().map(Map.Entry::getKey).toList();

  /** A synchronization that has lent copies of its transaction's state to awaits. */
  public interface StateLender {
    /** Replaces a resource in each copy that has it. */
    void replaceInCopies(Object key, Object resource, Object replacement);

    /** Refuses the further statements of shielded work that has sent one under {@code savepoint}. */
    void onRollbackToSavepoint(TransactionContext savepoint);
  }

  private TransactionContexts() {}

  /** Returns the Context entries for a new, empty transaction state. */
  public static Context newEntries() {
    return TransactionContextManager.getOrCreateContextHolder()
        .andThen(TransactionContextManager.getOrCreateContext())
        .apply(Context.empty());
  }

  /** Returns the state that {@code context} must have. Reading it this way is not a use of it. */
  static TransactionContext stateIn(Context context) {
    return requireNonNull(context.getOrDefault(TransactionContext.class, null));
  }

  /** Throws what a statement would, if a body was given {@code state} so that its statements fail. */
  public static void checkNotRefused(TransactionContext state) {
    if (state.getSynchronizations() instanceof TransactionView.Synchronizations ofView) {
      ofView.checkNotRefused();
    }
  }

  public static Context entriesOf(Context context) {
    Context found = Context.empty();
    for (Object key : KEYS) {
      found = found.putNonNull(key, context.getOrDefault(key, null));
    }
    return found;
  }

  public static Context removeFrom(Context context) {
    Context rest = context;
    for (Object key : KEYS) {
      rest = rest.delete(key);
    }
    return rest;
  }

  /** Returns a copy of the resources, or null if a source on another thread is changing them. */
  public static @Nullable Map<Object, Object> resourcesOf(TransactionContext state) {
    try {
      return new HashMap<>(state.getResources());
    } catch (ConcurrentModificationException unguarded) {
      return null;
    }
  }
}
