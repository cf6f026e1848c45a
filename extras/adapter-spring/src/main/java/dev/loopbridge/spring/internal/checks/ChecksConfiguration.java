package dev.loopbridge.spring.internal.checks;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The checks at start-up, and those at a call. */
@Configuration(proxyBeanMethods = false)
public final class ChecksConfiguration {
  private ChecksConfiguration() {}

  @Bean
  static DeclarationCheck loopbridgeDeclarationCheck() {
    return new DeclarationCheck();
  }

  @Bean
  static BlockingAdviceGuard loopbridgeBlockingAdviceGuard() {
    return new BlockingAdviceGuard();
  }

  @Bean
  static HttpInterfaceGuard loopbridgeHttpInterfaceGuard() {
    return new HttpInterfaceGuard();
  }
}
