package dev.loopbridge.spring.internal.cancellation;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The guards that let a cancel out of proxies and event listeners. */
@Configuration(proxyBeanMethods = false)
public final class CancellationConfiguration {
  private CancellationConfiguration() {}

  @Bean
  static CancelGuardPostProcessor loopbridgeCancelGuardPostProcessor() {
    return new CancelGuardPostProcessor();
  }

  @Bean
  static GuardedListenerFactory loopbridgeEventListenerFactory() {
    return new GuardedListenerFactory();
  }

  @Bean
  static MulticasterPostProcessor loopbridgeMulticasterPostProcessor() {
    return new MulticasterPostProcessor();
  }
}
