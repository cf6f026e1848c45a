package dev.loopbridge.reactor.internal.transaction;

/** Whether one task or await has used a transaction. The transaction's monitor guards this. */
final class Uses {
  private final Transaction transaction;
  private int count;
  private boolean undoneBySavepoint;

  Uses(Transaction transaction) {
    this.transaction = transaction;
  }

  void add(int change) {
    count += change;
  }

  boolean isEmpty() {
    return count <= 0;
  }

  void onRollbackToSavepoint() {
    undoneBySavepoint |= !isEmpty();
  }

  /** Returns whether a rollback has undone any of these uses, or is about to. */
  boolean areUndone() {
    return undoneBySavepoint || (transaction.rollsBack() && !isEmpty());
  }
}
