package dev.loopbridge.spring.internal.security;

import static dev.loopbridge.spring.internal.security.PlainMethodChecks.postAuthorize;
import static dev.loopbridge.spring.internal.security.PlainMethodChecks.preAuthorize;
import static dev.loopbridge.spring.internal.security.PlainMethodChecks.preFilter;

import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.type.MethodMetadata;
import org.springframework.security.authorization.method.AuthorizationAdvisor;
import org.springframework.security.config.annotation.method.configuration.EnableReactiveMethodSecurity;
import org.springframework.util.function.SingletonSupplier;

/**
 * Wraps the advisors of {@code @EnableReactiveMethodSecurity}. Any other advisor may decide by
 * rules that are not known here. It is left alone, and goes on refusing a plain method.
 */
final class AuthorizationPostProcessor implements BeanPostProcessor, PriorityOrdered {
  private static final String STOCK_CONFIGURATION =
      EnableReactiveMethodSecurity.class.getPackageName()
          + ".ReactiveAuthorizationManagerMethodSecurityConfiguration";

  private final ConfigurableListableBeanFactory beans;
  private final AuthorizationManagers managers;

  AuthorizationPostProcessor(
      ConfigurableListableBeanFactory beans, AuthorizationManagers managers) {
    this.beans = beans;
    this.managers = managers;
  }

  @Override
  public int getOrder() {
    // Being PriorityOrdered is what counts: the later post-processors cause advisors to be created.
    return LOWEST_PRECEDENCE;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (!(bean instanceof AuthorizationAdvisor stock) || !isStock(name)) {
      return bean;
    }
    return switch (name) {
      case "preAuthorizeAuthorizationMethodInterceptor" -> {
        var manager = SingletonSupplier.of(managers::before);
        yield new PlainMethodAdvisor(stock, call -> preAuthorize(call, manager.obtain()));
      }
      case "postAuthorizeAuthorizationMethodInterceptor" -> {
        var manager = SingletonSupplier.of(managers::after);
        yield new PlainMethodAdvisor(stock, call -> postAuthorize(call, manager.obtain()));
      }
      case "preFilterAuthorizationMethodInterceptor" ->
        new PlainMethodAdvisor(stock, call -> preFilter(call, stock));
      default -> bean;
    };
  }

  private boolean isStock(String name) {
    MethodMetadata factory = beans.containsBeanDefinition(name)
            && beans.getBeanDefinition(name) instanceof AnnotatedBeanDefinition definition
        ? definition.getFactoryMethodMetadata()
        : null;
    return factory != null && factory.getDeclaringClassName().equals(STOCK_CONFIGURATION);
  }
}
