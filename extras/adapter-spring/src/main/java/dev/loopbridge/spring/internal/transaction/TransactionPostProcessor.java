package dev.loopbridge.spring.internal.transaction;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.interceptor.BeanFactoryTransactionAttributeSourceAdvisor;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** Puts a {@link PlainMethodInterceptor} in front of the advice for {@code @Transactional}. */
final class TransactionPostProcessor implements BeanPostProcessor, PriorityOrdered {
  private final BeanFactory beans;

  TransactionPostProcessor(BeanFactory beans) {
    this.beans = beans;
  }

  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE; // Any priority will do: advisors are made for later post-processors.
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    // An advisor from XML names its advice, whose choice of manager cannot be read.
    if (bean instanceof BeanFactoryTransactionAttributeSourceAdvisor advisor
        && advisor.getAdviceBeanName() == null
        && advisor.getAdvice() instanceof TransactionInterceptor stock) {
      advisor.setAdvice(new PlainMethodInterceptor(stock, beans));
    }
    return bean;
  }
}
