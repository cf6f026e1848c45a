package dev.loopbridge.spring.internal.transaction;

import java.util.Set;
import java.util.stream.Stream;
import org.springframework.transaction.reactive.TransactionContext;

/** The bridge and the starter keep what they know of a transaction among its synchronizations. */
final class Synchronizations {
  private Synchronizations() {}

  /** Returns those of {@code state} that are of that type: none, once the transaction has ended. */
  static <T> Stream<T> ofType(Class<T> type, TransactionContext state) {
    return Stream.ofNullable(state.getSynchronizations())
        .flatMap(Set::stream)
        .filter(type::isInstance)
        .map(type::cast);
  }
}
