package dev.loopbridge.spring.internal.transaction;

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
  private final Map<Object, Object> shared;
  private final Map<Object, Object> originals = new HashMap<>();
  // Set by whichever thread subscribes to a sibling's statement.
  private final AtomicBoolean used = new AtomicBoolean();

  private SiblingWatch(String name, Map<Object, Object> shared) {
    this.name = name;
    this.shared = shared;
  }

  /** Puts a watched connection in the shared state. The nested call must have the original. */
  static SiblingWatch start(Surroundings around, TransactionDefinition nested) {
    if (around.own().values().stream().anyMatch(R2dbcConnections::isWatched)) {
      throw new IllegalTransactionStateException(nested.getName()
          + " is NESTED, and another task of its transaction is in a NESTED method too. Their"
          + " savepoints would overlap. Call them one after the other, or use REQUIRES_NEW.");
    }
    var watch =
        new SiblingWatch(String.valueOf(nested.getName()), around.shared().getResources());
    around.own().forEach((key, resource) -> {
      watch.originals.put(key, resource);
      watch.shared.replace(key, R2dbcConnections.watch(resource, () -> watch.used.set(true)));
    });
    return watch;
  }

  /** Returns why the whole transaction must fail after the rollback to the savepoint, if it must. */
  Optional<Throwable> lostWork(Throwable failure) {
    return used.get()
        ? Optional.of(new IllegalTransactionStateException(
            name + " rolled back to its savepoint, which also undid what another task had done"
                + " meanwhile. Let other tasks finish before a NESTED call, or use REQUIRES_NEW.",
            failure))
        : Optional.empty();
  }

  @Override
  public void close() {
    originals.forEach(shared::replace);
  }
}
