package dev.loopbridge.example;

import java.util.List;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;

/** Records how each transaction ends, until it is closed. */
final class TransactionWatcher implements TransactionExecutionListener, AutoCloseable {
  enum Ending {
    COMMIT,
    ROLLBACK,
    FAILURE
  }

  final Journal<Ending> endings = new Journal<>();
  private final ConfigurableTransactionManager manager;

  TransactionWatcher(ConfigurableTransactionManager manager) {
    this.manager = manager;
    manager.setTransactionExecutionListeners(List.of(this));
  }

  @Override
  public void afterCommit(TransactionExecution transaction, Throwable failure) {
    endings.add(failure == null ? Ending.COMMIT : Ending.FAILURE);
  }

  @Override
  public void afterRollback(TransactionExecution transaction, Throwable failure) {
    endings.add(failure == null ? Ending.ROLLBACK : Ending.FAILURE);
  }

  @Override
  public void close() {
    manager.setTransactionExecutionListeners(List.of());
  }
}
