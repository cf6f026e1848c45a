package dev.loopbridge.example.web;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.security.web.server.context.NoOpServerSecurityContextRepository;

/** Every request carries an API key as HTTP Basic credentials. There are no sessions. */
@Configuration(proxyBeanMethods = false)
class SecurityConfiguration {
  @Bean
  SecurityWebFilterChain security(ServerHttpSecurity http, ApiKeys keys) {
    return http.authorizeExchange(exchanges -> exchanges.anyExchange().authenticated())
        .httpBasic(basic -> basic.authenticationManager(keys))
        .securityContextRepository(NoOpServerSecurityContextRepository.getInstance())
        .requestCache(ServerHttpSecurity.RequestCacheSpec::disable)
        .csrf(ServerHttpSecurity.CsrfSpec::disable)
        .build();
  }
}
