package dev.loopbridge.spring;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.spring.MethodSecurityTest.as;
import static dev.loopbridge.spring.TransactionFixture.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loopbridge.Coroutine;
import dev.loopbridge.Output;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Import;
import org.springframework.http.ResponseEntity;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.prepost.PostAuthorize;
import org.springframework.security.access.prepost.PostFilter;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authorization.method.AuthorizeReturnObject;
import org.springframework.security.config.annotation.method.configuration.EnableReactiveMethodSecurity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** No value gets past an annotation that checks results. */
class UncheckedResultTest extends WebFixture {
  public static class Account {
    @PreAuthorize("authentication.name == 'alice'")
    public String getSecret() {
      return "gold";
    }
  }

  /** Has no other annotation, so Spring Security alone would give it no proxy. */
  @RestController
  @Import(Vault.class)
  static class Accounts {
    @Suspending
    @GetMapping("/accounts")
    @AuthorizeReturnObject
    void stream(Output<Account> out) {
      out.emit(new Account());
    }
  }

  static class Vault {
    @PostAuthorize("returnObject != 'gold'")
    Object postAuthorized(Object result) {
      return result;
    }

    @PostAuthorize("returnObject != 'gold'")
    Mono<String> postAuthorizedMono() {
      return Mono.just("gold");
    }

    @AuthorizeReturnObject
    Object proxied(Object result) {
      return result;
    }

    @PostAuthorize("denyAll")
    Mono<Void> postAuthorizedStream(Output<String> out) {
      return mono(() -> out.emit("gold"));
    }

    @PostFilter("false")
    Flux<String> filteredStream(Output<String> out) {
      out.emit("gold");
      return Flux.empty();
    }
  }

  @Retention(RetentionPolicy.RUNTIME)
  @AuthorizeReturnObject
  @interface Guarded {}

  @Guarded
  interface Source<O> {
    void stream(O out);
  }

  @EnableReactiveMethodSecurity
  static class Security {}

  static class GoldSource implements Source<Output<String>> {
    @Override
    public void stream(Output<String> out) {
      out.emit("gold");
    }
  }

  @Autowired
  Vault vault;

  private final List<String> sent = new ArrayList<>();

  @Test
  void anonymousCallerGetsNothingFromAHandlerThatTakesAnOutput() {
    assertThat(client.get("/accounts")).startsWith("500").doesNotContain("gold");
  }

  @Test
  void reactiveMethodThatTakesAnOutputIsRefusedToo() {
    assertRefused(() -> await(vault.postAuthorizedStream(sent::add)), "@PostAuthorize");
    assertRefused(() -> awaitSingle(vault.filteredStream(sent::add)), "@PostFilter");
    assertThat(sent).isEmpty();
  }

  @Test
  @SuppressWarnings("unchecked")
  void composedAnnotationOnAGenericInterfaceIsFound() {
    try (var beans = Beans.start(Security.class, GoldSource.class)) {
      Source<Output<String>> source = beans.getBean(Source.class);

      assertRefused(() -> source.stream(sent::add), "@AuthorizeReturnObject");
    }
    assertThat(sent).isEmpty();
  }

  @Test
  void publisherFromAMethodThatIsDeclaredPlainIsRefused() {
    for (Object result : List.of(
        Mono.just("gold"),
        Flux.just("gold"),
        CompletableFuture.completedFuture("gold"),
        ResponseEntity.ok(Mono.just("gold")))) {
      assertRefused(() -> vault.postAuthorized(result), "@PostAuthorize");
      assertRefused(() -> vault.proxied(result), "@AuthorizeReturnObject");
    }
  }

  @Test
  void plainValueIsCheckedAsTheValueOfAMonoIs() throws Exception {
    assertDenied(() -> await(vault.postAuthorizedMono()));
    assertDenied(() -> vault.postAuthorized("gold"));
    assertDenied(() -> ((Account) vault.proxied(new Account())).getSecret());
    assertThat(as("alice", () -> ((Account) vault.proxied(new Account())).getSecret()))
        .isEqualTo("gold");
  }

  private static void assertDenied(Coroutine.OfVoid call) {
    assertThatThrownBy(() -> run(call)).isInstanceOf(AccessDeniedException.class);
  }

  private static void assertRefused(Coroutine.OfVoid call, String annotation) {
    assertThatIllegalStateException()
        .isThrownBy(() -> run(call))
        .withMessageContaining(annotation + " cannot check");
  }
}
