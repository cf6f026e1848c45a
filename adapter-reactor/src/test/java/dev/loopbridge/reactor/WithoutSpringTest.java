package dev.loopbridge.reactor;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

class WithoutSpringTest {
  @Test
  void bodiesWithAContextRunWhenSpringIsAbsent() {
    assertThatThrownBy(() -> Class.forName("org.springframework.core.Ordered"))
        .isInstanceOf(ClassNotFoundException.class);

    Mono<String> user = Mono.deferContextual(context -> Mono.just(context.<String>get("user")));
    Mono<String> body = mono(() -> within(Mono::hide, () -> await(user)));

    assertThat(body.contextWrite(Context.of("user", "ada")).block()).isEqualTo("ada");
  }
}
