package dev.loopbridge.spring.internal.transaction;

import static dev.loopbridge.reactor.ReactorBridge.context;

import dev.loopbridge.spring.internal.Kernel;
import dev.loopbridge.spring.internal.cancellation.CancelGuard;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.core.Ordered;
import org.springframework.transaction.annotation.RestrictedTransactionalEventListenerFactory;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalApplicationListenerMethodAdapter;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;

/**
 * Ties an event that a coroutine publishes to the coroutine's transaction. Spring looks for the
 * transaction on the thread, finds none, and would drop the event.
 */
final class CoroutineEventListenerFactory extends RestrictedTransactionalEventListenerFactory {
  CoroutineEventListenerFactory() {
    setOrder(getOrder() - 1); // Just before Spring's own.
  }

  @Override
  public ApplicationListener<?> createApplicationListener(
      String beanName, Class<?> type, Method method) {
    var unused = super.createApplicationListener(beanName, type, method); // Validates the method.
    return new Listener(beanName, type, method);
  }

  private static final class Listener extends TransactionalApplicationListenerMethodAdapter {
    Listener(String beanName, Class<?> type, Method method) {
      super(beanName, type, method);
    }

    @Override
    public void onApplicationEvent(ApplicationEvent event) {
      TransactionContext state = Kernel.inCoroutine() && !springFindsTransactionOf(event)
          ? context().getOrDefault(TransactionContext.class, null)
          : null;
      if (state != null && state.isActualTransactionActive()) {
        new TransactionSynchronizationManager(state)
            .registerSynchronization(new Delivery(this, event));
      } else {
        super.onApplicationEvent(event);
      }
    }

    @Override
    protected @Nullable Object doInvoke(@Nullable Object... arguments) {
      return CancelGuard.guardListener(() -> super.doInvoke(arguments));
    }

    private static boolean springFindsTransactionOf(ApplicationEvent event) {
      return event.getSource() instanceof TransactionContext
          || org.springframework.transaction.support.TransactionSynchronizationManager
              .isActualTransactionActive();
    }
  }

  /** Not a record, since Spring's set would then merge two deliveries of the same event. */
  private static final class Delivery implements TransactionSynchronization, Ordered {
    private final Listener listener;
    private final ApplicationEvent event;

    Delivery(Listener listener, ApplicationEvent event) {
      this.listener = listener;
      this.event = event;
    }

    @Override
    public int getOrder() {
      return listener.getOrder();
    }

    @Override
    public Mono<Void> beforeCommit(boolean readOnly) {
      return deliverIf(listener.getTransactionPhase() == TransactionPhase.BEFORE_COMMIT);
    }

    @Override
    public Mono<Void> afterCompletion(int status) {
      return deliverIf(
          switch (listener.getTransactionPhase()) {
            case BEFORE_COMMIT -> false;
            case AFTER_COMMIT -> status == STATUS_COMMITTED;
            case AFTER_ROLLBACK -> status == STATUS_ROLLED_BACK;
            case AFTER_COMPLETION -> true;
          });
    }

    private Mono<Void> deliverIf(boolean due) {
      return due ? Mono.fromRunnable(() -> listener.processEvent(event)) : Mono.empty();
    }
  }
}
