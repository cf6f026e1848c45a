package dev.loopbridge.spring.internal.security;

import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import org.springframework.security.authorization.AuthorizationProxyFactory;
import org.springframework.security.authorization.method.AuthorizationAdvisor;
import org.springframework.security.config.annotation.method.configuration.EnableReactiveMethodSecurity;

/** Method security in coroutines. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass({AuthorizationAdvisor.class, EnableReactiveMethodSecurity.class})
public final class SecurityConfiguration {
  private SecurityConfiguration() {}

  @Bean
  static AuthorizationPostProcessor loopbridgeAuthorizationPostProcessor(
      ConfigurableListableBeanFactory beans, ApplicationContext application) {
    return new AuthorizationPostProcessor(beans, new AuthorizationManagers(application));
  }

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  @ConditionalOnBean(AuthorizationProxyFactory.class) // Either kind of method security has one.
  static UncheckedResultGuard loopbridgeUncheckedResultGuard() {
    return new UncheckedResultGuard();
  }
}
