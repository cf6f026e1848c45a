package dev.loopbridge.reactor.internal.transaction;

import org.springframework.transaction.IllegalTransactionStateException;

/** Why a statement may run neither in its transaction nor outside it. */
enum Refusal {
  LATE("The transaction of this statement has ended: it waits ten seconds for a cancelled body, and"
      + " not for a source that nobody awaits. To go on outside the transaction, run the work in"
      + " shield(...)."),

  UNDONE(
      "A rollback has undone an earlier statement of this shielded work, so this one would commit"
          + " only half of it. To keep the work all or nothing, give it a REQUIRES_NEW transaction.");

  private final String message;

  Refusal(String message) {
    this.message = message;
  }

  IllegalTransactionStateException toException() {
    return new IllegalTransactionStateException(message);
  }
}
