package dev.loopbridge.samples;

import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

class ReadmeTest {
  record User(String name) {}

  record Profile(String orders, String prices) {}

  interface Users {
    Mono<User> findById(String id);
  }

  interface Lookup {
    Mono<String> of(User user);
  }

  private final AtomicInteger cancels = new AtomicInteger();
  private Duration latency = ofMillis(1500);

  private final Users users = id -> Mono.just(new User(id));
  private final Lookup orders = user -> remote("orders of " + user.name());
  private final Lookup prices = user -> remote("prices for " + user.name());

  // sample: readme
  Mono<Profile> profile(String id) {
    return mono(() -> {
      User user = awaitSingle(users.findById(id));
      return withTimeout(
          ofSeconds(2),
          () -> zip(toFuture(orders.of(user)), toFuture(prices.of(user)), Profile::new));
    });
  }
  // end sample

  @Test
  void bothLookupsRunAtOnce() {
    StepVerifier.withVirtualTime(() -> profile("ada"))
        .thenAwait(latency)
        .expectNext(new Profile("orders of ada", "prices for ada"))
        .verifyComplete();
  }

  @Test
  void theTimeoutCancelsBoth() {
    latency = ofSeconds(3);
    StepVerifier.withVirtualTime(() -> profile("ada"))
        .thenAwait(ofSeconds(2))
        .verifyError(TimeoutException.class);
    assertThat(cancels).hasValue(2);
  }

  private Mono<String> remote(String answer) {
    return Mono.delay(latency).thenReturn(answer).doOnCancel(cancels::incrementAndGet);
  }
}
