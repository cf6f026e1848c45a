package dev.loopbridge.example;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.spring.autoconfigure.LoopbridgeAutoConfiguration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.annotation.method.configuration.EnableReactiveMethodSecurity;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolder;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;
import reactor.util.context.Context;

/** What docs/spring.md says of security and logging. */
class ContextRulesTest extends ServiceFixture {
  @EnableReactiveMethodSecurity
  static class Guarded {
    @PreAuthorize("authentication.name == 'alice'")
    public Mono<String> secret() {
      return mono(() -> "for " + awaitSingle(Caller.name()));
    }

    // sample: plain-pre-authorize
    @PreAuthorize("authentication.name == #customer")
    public String statementOf(String customer) throws Exception {
      return "Statement for " + awaitSingle(Caller.name());
    }
    // end sample
  }

  @Test
  void methodSecurityGuardsAMonoThatAChildTaskAwaits() {
    try (var beans = new AnnotationConfigApplicationContext(Guarded.class)) {
      Guarded guarded = beans.getBean(Guarded.class);
      Mono<String> secret =
          mono(() -> createTask(() -> awaitSingle(guarded.secret())).await());

      assertThat(secret.contextWrite(user("alice")).block()).isEqualTo("for alice");
      StepVerifier.create(secret.contextWrite(user("bob")))
          .verifyError(AccessDeniedException.class);
    }
  }

  @Test
  void methodSecurityGuardsAMethodThatReturnsAPlainValue() {
    try (var beans =
        new AnnotationConfigApplicationContext(Guarded.class, LoopbridgeAutoConfiguration.class)) {
      Guarded guarded = beans.getBean(Guarded.class);
      Mono<String> statement = mono(() -> guarded.statementOf("alice"));

      assertThat(statement.contextWrite(user("alice")).block()).isEqualTo("Statement for alice");
      StepVerifier.create(statement.contextWrite(user("bob")))
          .verifyError(AccessDeniedException.class);
    }
  }

  @Test
  void theServletStyleHolderKnowsNoUser() {
    Mono<Boolean> known =
        mono(() -> SecurityContextHolder.getContext().getAuthentication() != null);

    assertThat(known.contextWrite(user("alice")).block()).isFalse();
  }

  @Test
  void onlyARegisteredMdcKeyTravelsToTasksThreadsAndTheContext() {
    Mono<List<String>> seen = mono(() -> {
      MDC.put(Caller.TRACE_ID, MDC.get(Caller.TRACE_ID) + "/body");
      MDC.put("unregistered", "set");
      return Arrays.asList(
          createTask(() -> MDC.get(Caller.TRACE_ID)).await(),
          toThread(() -> MDC.get(Caller.TRACE_ID)),
          awaitSingle(Caller.traceId()),
          MDC.get("unregistered"),
          createTask(() -> MDC.get("unregistered")).await());
    });

    assertThat(seen.contextWrite(Context.of(Caller.TRACE_ID, "t")).block())
        .containsExactly("t/body", "t/body", "t/body", "set", null);
  }

  private static Context user(String name) {
    return ReactiveSecurityContextHolder.withAuthentication(
        new TestingAuthenticationToken(name, "key", "ROLE_CUSTOMER"));
  }
}
