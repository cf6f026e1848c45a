package dev.loopbridge.spring.internal.transaction;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.TransactionDefinition;

/**
 * Notices when another task uses a transaction while a {@code NESTED} call has a savepoint in it.
 * They share one connection, so a rollback to the savepoint undoes that task's work as well.
 */
final class SiblingWatch implements AutoCloseable {
  private final String name;
  private final EnclosingTransactions enclosing;
  private final Map<Object, Object> watched = new HashMap<>();
  // Set by whichever thread subscribes to a sibling's statement.
  private final AtomicBoolean used = new AtomicBoolean();

  private SiblingWatch(String name, EnclosingTransactions enclosing) {
    this.name = name;
    this.enclosing = enclosing;
  }

  /** Gives the other tasks a watched connection. The nested call must already have copied the original. */
  static SiblingWatch start(EnclosingTransactions enclosing, TransactionDefinition nested) {
    if (enclosing.own().values().stream().anyMatch(R2dbcConnections::isWatched)) {
      throw new IllegalTransactionStateException(nested.getName()
          + " is NESTED, and another task of its transaction is in a NESTED method too. Their"
          + " savepoints would overlap. Call them one after the other, or use REQUIRES_NEW.");
    }
    var watch = new SiblingWatch(String.valueOf(nested.getName()), enclosing);
    enclosing.own().forEach((key, resource) -> {
      Object standIn = R2dbcConnections.watch(resource, () -> watch.used.set(true));
      watch.watched.put(key, standIn);
      watch.replace(key, resource, standIn);
    });
    return watch;
  }

  /** Returns why the whole transaction must fail after the rollback to the savepoint, if it must. */
  Optional<Throwable> failureIfSiblingWorkWasUndone(Throwable failure) {
    return used.get()
        ? Optional.of(new IllegalTransactionStateException(
            name + " rolled back to its savepoint, which also undid what another task had done"
                + " meanwhile. Let other tasks finish before a NESTED call, or use REQUIRES_NEW.",
            failure))
        : Optional.empty();
  }

  @Override
  public void close() {
    watched.forEach(
        (key, standIn) -> replace(key, standIn, requireNonNull(enclosing.own().get(key))));
  }

  /** Replaces the resource in the shared state, and in the copies that running awaits have borrowed. */
  private void replace(Object key, Object resource, Object replacement) {
    enclosing.shared().getResources().replace(key, resource, replacement);
    enclosing.lenders().forEach(lender -> lender.replaceInCopies(key, resource, replacement));
  }
}
