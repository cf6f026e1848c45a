package dev.loopbridge.spring.internal.transaction;

import static dev.loopbridge.reactor.ReactorBridge.runWithin;

import java.util.function.Function;
import org.springframework.context.ApplicationEvent;
import org.springframework.core.Ordered;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.reactive.TransactionSynchronization;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * One event on its way to one listener. If a plain method began the transaction, its {@link
 * TransactionEvents} make the delivery. Any other transaction has it as a synchronization.
 *
 * <p>Not a record, since Spring's set would then merge two deliveries of the same event.
 */
final class Delivery implements TransactionSynchronization, Ordered {
  private final TransactionalListener listener;
  private final ApplicationEvent event;

  Delivery(TransactionalListener listener, ApplicationEvent event) {
    this.listener = listener;
    this.event = event;
  }

  boolean isDueBeforeCommit() {
    return listener.getTransactionPhase() == TransactionPhase.BEFORE_COMMIT;
  }

  boolean isDueAfter(int status) {
    return switch (listener.getTransactionPhase()) {
      case BEFORE_COMMIT -> false;
      case AFTER_COMMIT -> status == STATUS_COMMITTED;
      case AFTER_ROLLBACK -> status == STATUS_ROLLED_BACK;
      case AFTER_COMPLETION -> true;
    };
  }

  /** Runs the listener as a scope of the calling coroutine, in the Context that {@code enter} makes. */
  void runInCoroutine(Function<Context, Context> enter) throws Exception {
    runWithin(work -> work.contextWrite(enter), () -> listener.processInCoroutine(event));
  }

  @Override
  public int getOrder() {
    return listener.getOrder();
  }

  @Override
  public Mono<Void> beforeCommit(boolean readOnly) {
    return deliverIf(isDueBeforeCommit());
  }

  @Override
  public Mono<Void> afterCompletion(int status) {
    return deliverIf(isDueAfter(status));
  }

  private Mono<Void> deliverIf(boolean due) {
    return due ? Mono.fromRunnable(() -> listener.processEvent(event)) : Mono.empty();
  }

  @Override
  public String toString() {
    return listener.getListenerId();
  }
}
