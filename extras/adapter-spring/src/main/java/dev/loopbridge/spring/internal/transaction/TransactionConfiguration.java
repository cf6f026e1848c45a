package dev.loopbridge.spring.internal.transaction;

import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.transaction.ReactiveTransactionManager;

/** {@code @Transactional} and {@code @TransactionalEventListener} in coroutines. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(ReactiveTransactionManager.class)
public final class TransactionConfiguration {
  private TransactionConfiguration() {}

  @Bean
  static TransactionPostProcessor loopbridgeTransactionPostProcessor(
      ApplicationContext application) {
    return new TransactionPostProcessor(application);
  }

  @Bean
  static CoroutineEventListenerFactory loopbridgeTransactionalEventListenerFactory() {
    return new CoroutineEventListenerFactory();
  }
}
