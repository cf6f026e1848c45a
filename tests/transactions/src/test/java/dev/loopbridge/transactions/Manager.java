package dev.loopbridge.transactions;

import io.r2dbc.spi.Connection;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;

/** Spring's manager, whose begin and rollback a test can hold up. */
@SuppressWarnings("serial") // Serializable only by descent.
final class Manager extends R2dbcTransactionManager {
  final Gate rollbackIsHeld = new Gate();

  private volatile Mono<Void> duringBegin = Mono.empty();
  private volatile Mono<Void> beforeRollback = Mono.empty();

  Manager() {
    super(Database.POOL);
  }

  /** From now on, a begin opens {@code reached} once it has its connection, and then waits. */
  void holdBegins(Gate reached, Gate until) {
    duringBegin = Mono.fromRunnable(reached::open).then(until.opened());
  }

  void holdRollbacks(Gate until) {
    beforeRollback = Mono.fromRunnable(rollbackIsHeld::open).then(until.opened());
  }

  @Override
  protected Mono<Void> prepareTransactionalConnection(
      Connection connection, TransactionDefinition definition) {
    return duringBegin;
  }

  @Override
  protected Mono<Void> doRollback(
      TransactionSynchronizationManager state, GenericReactiveTransaction status) {
    return beforeRollback.then(Mono.defer(() -> super.doRollback(state, status)));
  }
}
