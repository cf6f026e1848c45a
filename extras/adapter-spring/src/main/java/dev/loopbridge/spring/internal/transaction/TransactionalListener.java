package dev.loopbridge.spring.internal.transaction;

import static dev.loopbridge.reactor.ReactorBridge.context;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static java.util.Objects.requireNonNull;

import dev.loopbridge.spring.internal.Failures;
import dev.loopbridge.spring.internal.Kernel;
import dev.loopbridge.spring.internal.cancellation.CancelGuard;
import java.lang.reflect.Method;
import java.lang.reflect.UndeclaredThrowableException;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEvent;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.transaction.event.TransactionalApplicationListenerMethodAdapter;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;

/**
 * Ties an event that a coroutine publishes to the coroutine's transaction. Spring looks for the
 * transaction on the thread, finds none, and would drop the event.
 */
final class TransactionalListener extends TransactionalApplicationListenerMethodAdapter {
  TransactionalListener(String beanName, Class<?> type, Method method) {
    super(beanName, type, method);
  }

  @Override
  public void onApplicationEvent(ApplicationEvent event) {
    TransactionContext state = reactiveTransactionOf(event);
    if (state == null || !state.isActualTransactionActive()) {
      super.onApplicationEvent(event);
      return;
    }
    TransactionEvents ofPlainMethod = TransactionEvents.in(state);
    if (ofPlainMethod != null) {
      ofPlainMethod.add(new Delivery(this, event));
    } else if (event.getSource() == state) {
      super.onApplicationEvent(event); // Spring finds this transaction itself.
    } else {
      new TransactionSynchronizationManager(state)
          .registerSynchronization(new Delivery(this, event));
    }
  }

  /** As in Spring, a blocking transaction on this thread comes first. */
  private static @Nullable TransactionContext reactiveTransactionOf(ApplicationEvent event) {
    if (org.springframework.transaction.support.TransactionSynchronizationManager
        .isActualTransactionActive()) {
      return null;
    }
    if (event.getSource() instanceof TransactionContext fromReactivePublisher) {
      return fromReactivePublisher;
    }
    return Kernel.inCoroutine() ? context().getOrDefault(TransactionContext.class, null) : null;
  }

  /** As {@link #processEvent}, but awaits a publisher that the method returns, and throws its failure. */
  void processInCoroutine(ApplicationEvent event) throws Exception {
    Object result;
    try {
      result = shouldHandle(event) ? doInvoke(requireNonNull(resolveArguments(event))) : null;
    } catch (UndeclaredThrowableException wrapper) {
      throw Failures.asException(wrapper.getUndeclaredThrowable());
    }
    if (result == null) {
      return;
    }
    ReactiveAdapter adapter =
        ReactiveAdapterRegistry.getSharedInstance().getAdapter(result.getClass());
    if (adapter == null) {
      handleResult(result);
    } else {
      forEach(adapter.toPublisher(result), this::handleResult);
    }
  }

  @Override
  protected @Nullable Object doInvoke(@Nullable Object... arguments) {
    return CancelGuard.guardListener(() -> super.doInvoke(arguments));
  }
}
