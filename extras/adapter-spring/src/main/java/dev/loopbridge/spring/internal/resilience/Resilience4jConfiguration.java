package dev.loopbridge.spring.internal.resilience;

import io.github.resilience4j.spring6.fallback.FallbackDecorator;
import org.aspectj.lang.ProceedingJoinPoint;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** resilience4j's annotations and fallbacks in coroutines. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass({FallbackDecorator.class, ProceedingJoinPoint.class})
public final class Resilience4jConfiguration {
  @Bean
  PlainMethodResilience loopbridgeResilience() {
    return new PlainMethodResilience();
  }
}
