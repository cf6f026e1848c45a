package dev.loopbridge.spring.internal.security;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.authorization.method.AuthorizationAdvisor;
import org.springframework.security.config.annotation.method.configuration.EnableReactiveMethodSecurity;

/** {@code @PreAuthorize} and {@code @PostAuthorize} in coroutines. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass({AuthorizationAdvisor.class, EnableReactiveMethodSecurity.class})
public final class SecurityConfiguration {
  private SecurityConfiguration() {}

  @Bean
  static AuthorizationPostProcessor loopbridgeAuthorizationPostProcessor(
      ConfigurableListableBeanFactory beans, ApplicationContext application) {
    return new AuthorizationPostProcessor(beans, new AuthorizationManagers(application));
  }
}
