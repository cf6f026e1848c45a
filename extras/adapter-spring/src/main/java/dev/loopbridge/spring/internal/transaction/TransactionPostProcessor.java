package dev.loopbridge.spring.internal.transaction;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.ApplicationContext;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.interceptor.BeanFactoryTransactionAttributeSourceAdvisor;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** Puts a {@link PlainMethodInterceptor} in front of the advice for {@code @Transactional}. */
final class TransactionPostProcessor implements BeanPostProcessor, PriorityOrdered {
  private final ApplicationContext application;

  TransactionPostProcessor(ApplicationContext application) {
    this.application = application;
  }

  @Override
  public int getOrder() {
    // Being PriorityOrdered is what counts: the later post-processors cause advisors to be created.
    return LOWEST_PRECEDENCE;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    // An advisor from XML refers to its interceptor by name, and is left alone.
    if (bean instanceof BeanFactoryTransactionAttributeSourceAdvisor advisor
        && advisor.getAdviceBeanName() == null
        && advisor.getAdvice() instanceof TransactionInterceptor stock) {
      advisor.setAdvice(new PlainMethodInterceptor(stock, application));
    }
    return bean;
  }
}
