package dev.loopbridge.spring.internal.transaction;

import static dev.loopbridge.Async.uncancellable;
import static java.util.Comparator.comparingInt;

import dev.loopbridge.reactor.internal.transaction.TransactionContexts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * The events of a transaction that a plain method began, which that method's coroutine delivers. In
 * Spring's callbacks, a listener could not await or be cancelled, and would hold the connection.
 *
 * <p>This is a synchronization so that listeners can find it, and so that it learns the outcome.
 */
final class TransactionEvents implements TransactionSynchronization {
  private static final Log log = LogFactory.getLog(TransactionEvents.class);

  // Under this monitor. Spring's reactive publisher adds on any thread.
  private final List<Delivery> waiting = new ArrayList<>(0);
  // Written by whichever thread completes the transaction.
  private volatile int status = STATUS_UNKNOWN;

  /** Returns the events of the transaction in {@code state}, or null if no plain method began it. */
  static @Nullable TransactionEvents in(TransactionContext state) {
    return Synchronizations.ofType(TransactionEvents.class, state).findFirst().orElse(null);
  }

  synchronized void add(Delivery delivery) {
    waiting.add(delivery);
  }

  /** Stops at the first failure or cancel. Also delivers the events that these listeners publish. */
  void deliverBeforeCommit(Function<Context, Context> enterTransaction) throws Exception {
    for (List<Delivery> due = take(Delivery::isDueBeforeCommit);
        !due.isEmpty();
        due = take(Delivery::isDueBeforeCommit)) {
      for (Delivery delivery : due) {
        delivery.runInCoroutine(enterTransaction);
      }
    }
  }

  /** The outcome is settled, so no failure or cancel may keep a listener from hearing of it. */
  void deliverAfterCompletion() {
    for (Delivery delivery : take(each -> each.isDueAfter(status))) {
      try {
        uncancellable(() -> delivery.runInCoroutine(TransactionContexts::removeFrom));
      } catch (Exception | Error failure) {
        log.error("The listener " + delivery + " failed after its transaction had ended", failure);
      }
    }
  }

  /** Removes and returns the deliveries that are due, in the order of their listeners. */
  private synchronized List<Delivery> take(Predicate<Delivery> isDue) {
    List<Delivery> due =
        waiting.stream().filter(isDue).sorted(comparingInt(Delivery::getOrder)).toList();
    waiting.removeIf(isDue);
    return due;
  }

  @Override
  public Mono<Void> afterCompletion(int outcome) {
    return Mono.fromRunnable(() -> status = outcome);
  }
}
