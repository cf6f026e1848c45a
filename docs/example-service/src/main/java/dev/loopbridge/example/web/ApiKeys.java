package dev.loopbridge.example.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.ReactiveAuthenticationManager;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import reactor.core.publisher.Mono;

/** Authenticates a customer by name and API key. */
@ConfigurationProperties("customers")
record ApiKeys(Map<String, String> keys) implements ReactiveAuthenticationManager {
  @Override
  public Mono<Authentication> authenticate(Authentication attempt) {
    String key = keys.get(attempt.getName());
    String given = String.valueOf(attempt.getCredentials());
    if (key == null || !MessageDigest.isEqual(key.getBytes(UTF_8), given.getBytes(UTF_8))) {
      return Mono.error(new BadCredentialsException("Unknown customer or API key"));
    }
    return Mono.just(
        UsernamePasswordAuthenticationToken.authenticated(attempt.getName(), null, List.of()));
  }
}
