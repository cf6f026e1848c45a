package dev.loopbridge.spring;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitList;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.spring.HandlerTest.later;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.loopbridge.Async;
import dev.loopbridge.Coroutine;
import dev.loopbridge.Output;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.aopalliance.intercept.MethodInvocation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.aop.Advisor;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Role;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.expression.method.DefaultMethodSecurityExpressionHandler;
import org.springframework.security.access.expression.method.MethodSecurityExpressionHandler;
import org.springframework.security.access.hierarchicalroles.RoleHierarchyImpl;
import org.springframework.security.access.prepost.PostAuthorize;
import org.springframework.security.access.prepost.PostFilter;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.access.prepost.PreFilter;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.authorization.AuthorityReactiveAuthorizationManager;
import org.springframework.security.authorization.AuthorizationResult;
import org.springframework.security.authorization.ReactiveAuthorizationManager;
import org.springframework.security.authorization.method.AuthorizationManagerBeforeReactiveMethodInterceptor;
import org.springframework.security.authorization.method.HandleAuthorizationDenied;
import org.springframework.security.authorization.method.MethodAuthorizationDeniedHandler;
import org.springframework.security.config.ObjectPostProcessor;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.method.configuration.EnableReactiveMethodSecurity;
import org.springframework.security.core.annotation.AnnotationTemplateExpressionDefaults;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

class MethodSecurityTest {
  @Retention(RetentionPolicy.RUNTIME)
  @PreAuthorize("authentication.name == '{value}'")
  @interface OnlyFor {
    String value();
  }

  static class Vault {
    @Autowired
    Trace trace;

    @PreAuthorize("authentication.name == #owner")
    String open(String owner) throws Exception {
      trace.add("opened");
      return later("gold");
    }

    @PreAuthorize("hasRole('GUEST')")
    String lobby() {
      return "lobby";
    }

    @PreAuthorize("authentication.name == 'alice'")
    @Cacheable(cacheNames = "weights", sync = true)
    String weight() {
      trace.add("weighed");
      return "1 kg";
    }

    @PreAuthorize("@rules.answer(#answer)")
    String ask(Mono<Boolean> answer) {
      trace.add("opened");
      return "gold";
    }

    @PostAuthorize("returnObject == authentication.name")
    String find(String owner) throws Exception {
      return await(Mono.justOrEmpty(owner));
    }

    @PostAuthorize("denyAll")
    void stream(Output<String> out) {
      out.emit("gold");
    }

    @PostFilter("false")
    List<String> filtered() {
      return List.of("gold");
    }

    @OnlyFor("alice")
    @HandleAuthorizationDenied(handlerClass = Mask.class)
    String masked() {
      return "gold";
    }

    @OnlyFor("alice")
    @HandleAuthorizationDenied(handlerClass = Mask.class)
    void maskedStream(Output<String> out) {
      out.emit("gold");
    }

    @OnlyFor("alice")
    @HandleAuthorizationDenied(handlerClass = Mask.class)
    Flux<String> maskedFlux() {
      return Flux.just("gold");
    }

    @PreFilter("filterObject == authentication.name")
    void reject(Flux<String> owners) throws Exception {
      throw new IOException(awaitList(owners).toString());
    }

    @PreAuthorize("authentication.name == 'alice'")
    Mono<String> reactive() {
      return Mono.just("gold");
    }
  }

  public static class Rules {
    public Mono<Boolean> answer(Mono<Boolean> answer) {
      return answer;
    }
  }

  static class Mask implements MethodAuthorizationDeniedHandler {
    @Override
    public Object handleDeniedInvocation(MethodInvocation call, AuthorizationResult result) {
      return "***";
    }
  }

  @Configuration(proxyBeanMethods = false)
  @EnableReactiveMethodSecurity
  @Import({Vault.class, Mask.class})
  static class Application {
    @Bean
    Rules rules() {
      return new Rules();
    }

    @Bean
    static AnnotationTemplateExpressionDefaults templates() {
      return new AnnotationTemplateExpressionDefaults();
    }
  }

  static class OwnExpressionHandler {
    @Bean
    @SuppressWarnings("deprecation") // Its replacement is not in Spring Security 6.
    static MethodSecurityExpressionHandler expressionHandler() {
      var handler = new DefaultMethodSecurityExpressionHandler();
      handler.setRoleHierarchy(RoleHierarchyImpl.fromHierarchy("ROLE_USER > ROLE_GUEST"));
      return handler;
    }
  }

  @EnableCaching
  static class Caching {
    @Bean
    CacheManager caches() {
      return new ConcurrentMapCacheManager();
    }
  }

  static class OwnManager {
    @Bean
    @Primary
    static ObjectPostProcessor<ReactiveAuthorizationManager<MethodInvocation>> denyAll() {
      return new ObjectPostProcessor<>() {
        @Override
        @SuppressWarnings("unchecked")
        public <O extends ReactiveAuthorizationManager<MethodInvocation>> O postProcess(O stock) {
          return (O) AuthorityReactiveAuthorizationManager.<MethodInvocation>hasRole("NOBODY");
        }
      };
    }
  }

  static class OwnAdvisor {
    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Advisor furtherCheck() {
      return AuthorizationManagerBeforeReactiveMethodInterceptor.preAuthorize();
    }
  }

  @EnableMethodSecurity
  static class BlockingSecurity {}

  private ConfigurableApplicationContext beans;

  @AfterEach
  void stop() {
    beans.close();
  }

  @Test
  void preAuthorizeLetsTheMethodRunOnlyForTheRightUser() throws Exception {
    Vault vault = vault(Application.class);

    assertDenied("bob", () -> vault.open("alice"));
    assertThatThrownBy(() -> Async.run(() -> vault.open("alice")))
        .isInstanceOf(AccessDeniedException.class);
    assertThat(beans.getBean(Trace.class).all()).isEmpty();
    assertThat(as("alice", () -> vault.open("alice"))).isEqualTo("gold");
  }

  @Test
  void reactiveRuleIsAwaitedAndNoAnswerOrAFailureKeepsTheMethodShut() throws Exception {
    Vault vault = vault(Application.class);

    assertDenied("alice", () -> vault.ask(Mono.just(false)));
    assertDenied("alice", () -> vault.ask(Mono.empty()));
    assertThatThrownBy(() -> as("alice", () -> vault.ask(Mono.error(new ArithmeticException()))))
        .isInstanceOf(ArithmeticException.class);
    assertThat(beans.getBean(Trace.class).all()).isEmpty();
    assertThat(as("alice", () -> vault.ask(Mono.delay(Duration.ofMillis(1)).thenReturn(true))))
        .isEqualTo("gold");
  }

  @Test
  void postAuthorizeChecksTheResultEvenIfItIsNull() throws Exception {
    Vault vault = vault(Application.class);

    assertThat(as("alice", () -> vault.find("alice"))).isEqualTo("alice");
    assertDenied("bob", () -> vault.find("alice"));
    assertDenied("bob", () -> vault.find(null));
  }

  @Test
  void applicationsExpressionHandlerDecides() throws Exception {
    assertDenied("alice", vault(Application.class)::lobby);
    beans.close();

    assertThat(as("alice", vault(Application.class, OwnExpressionHandler.class)::lobby))
        .isEqualTo("lobby");
  }

  @Test
  void methodUnderASynchronizedCacheIsCheckedOnEveryCall() throws Exception {
    Vault vault = vault(Application.class, Caching.class);

    assertThat(as("alice", () -> vault.weight() + vault.weight())).isEqualTo("1 kg1 kg");
    assertDenied("bob", vault::weight);
    assertThat(beans.getBean(Trace.class).all()).containsExactly("weighed");
  }

  @Test
  void applicationsReplacementForTheManagerDecides() {
    Vault vault = vault(Application.class, OwnManager.class);

    assertDenied("alice", () -> vault.open("alice"));
  }

  @Test
  void templatesAndDenialHandlersApply() throws Exception {
    Vault vault = vault(Application.class);

    assertThat(as("alice", vault::masked)).isEqualTo("gold");
    assertThat(as("bob", vault::masked)).isEqualTo("***");
  }

  @Test
  void denialHandlersResultIsTheOnlyItemOfAStream() throws Exception {
    Vault vault = vault(Application.class);

    assertThat(as("bob", () -> awaitList(flux(vault::maskedStream))))
        .isEqualTo(as("bob", () -> awaitList(vault.maskedFlux())))
        .containsExactly("***");
  }

  @Test
  void preFilterFiltersAPublisherArgumentAndLetsACheckedFailureOut() throws Exception {
    Vault vault = vault(Application.class);

    Throwable thrown = as("bob", () -> catchThrowable(() -> vault.reject(Flux.just("al", "bob"))));

    assertThat(thrown).isInstanceOf(IOException.class).hasMessage("[bob]");
  }

  @Test
  void reactiveMethodIsGuardedAsEver() throws Exception {
    Vault vault = vault(Application.class);

    assertThat(as("alice", () -> await(vault.reactive()))).isEqualTo("gold");
    assertDenied("bob", () -> await(vault.reactive()));
  }

  @Test
  void checkThatCannotBeMadeRefusesTheCall() {
    Vault vault = vault(Application.class);
    List<String> sent = new ArrayList<>();

    assertThatIllegalStateException()
        .isThrownBy(() -> vault.open("alice"))
        .withMessageContaining("must be called in a coroutine");
    assertThatIllegalStateException()
        .isThrownBy(() -> Async.run(() -> vault.stream(sent::add)))
        .withMessageContaining("Use @PreAuthorize");
    assertThatIllegalStateException().isThrownBy(() -> as("alice", vault::filtered));
    assertThat(sent).isEmpty();
    assertThat(beans.getBean(Trace.class).all()).isEmpty();
  }

  @Test
  void advisorOfTheApplicationsOwnIsNeverSkipped() {
    Vault vault = vault(Application.class, OwnAdvisor.class);

    assertThatIllegalStateException().isThrownBy(() -> as("alice", () -> vault.open("alice")));
    assertThat(beans.getBean(Trace.class).all()).isEmpty();
  }

  @Test
  void blockingMethodSecurityIsLeftAloneAndKnowsNoUser() {
    Vault vault = vault(BlockingSecurity.class, Vault.class);

    assertThatThrownBy(() -> as("alice", () -> vault.open("alice")))
        .rootCause()
        .hasMessageContaining("Authentication object was not found");
  }

  static Context user(String name) {
    return ReactiveSecurityContextHolder.withAuthentication(
        new TestingAuthenticationToken(name, "key", "ROLE_USER"));
  }

  static String userName() throws Exception {
    return awaitSingle(ReactiveSecurityContextHolder.getContext())
        .getAuthentication()
        .getName();
  }

  private Vault vault(Class<?>... classes) {
    beans = Beans.start(classes);
    return beans.getBean(Vault.class);
  }

  static <T> T as(String name, Coroutine<T> call) throws Exception {
    return Async.run(() -> await(mono(call).contextWrite(user(name))));
  }

  private static void assertDenied(String name, Coroutine<?> call) {
    assertThatThrownBy(() -> as(name, call)).isInstanceOf(AccessDeniedException.class);
  }
}
