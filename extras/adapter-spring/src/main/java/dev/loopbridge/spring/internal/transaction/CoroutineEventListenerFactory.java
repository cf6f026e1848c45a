package dev.loopbridge.spring.internal.transaction;

import java.lang.reflect.Method;
import org.springframework.context.ApplicationListener;
import org.springframework.transaction.annotation.RestrictedTransactionalEventListenerFactory;

/** Makes a {@link TransactionalListener} of each {@code @TransactionalEventListener} method. */
final class CoroutineEventListenerFactory extends RestrictedTransactionalEventListenerFactory {
  CoroutineEventListenerFactory() {
    setOrder(getOrder() - 1); // Just before Spring's own.
  }

  @Override
  public ApplicationListener<?> createApplicationListener(
      String beanName, Class<?> type, Method method) {
    var unused = super.createApplicationListener(beanName, type, method); // Validates the method.
    return new TransactionalListener(beanName, type, method);
  }
}
