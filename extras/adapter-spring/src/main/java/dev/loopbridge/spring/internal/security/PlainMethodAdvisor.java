package dev.loopbridge.spring.internal.security;

import static dev.loopbridge.reactor.ReactorBridge.await;

import dev.loopbridge.spring.internal.Invocations;
import dev.loopbridge.spring.internal.Methods;
import java.util.function.Function;
import java.util.function.Supplier;
import org.aopalliance.aop.Advice;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Pointcut;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.authorization.AuthorizationResult;
import org.springframework.security.authorization.ReactiveAuthorizationManager;
import org.springframework.security.authorization.method.AuthorizationAdvisor;
import org.springframework.security.authorization.method.MethodAuthorizationDeniedHandler;
import org.springframework.security.authorization.method.ThrowingMethodAuthorizationDeniedHandler;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContext;
import reactor.core.publisher.Mono;

/**
 * Takes the place of one of Spring Security's advisors. It awaits the decision for a plain method,
 * and leaves a reactive one to the original.
 *
 * @param <T> what the manager decides about
 */
abstract class PlainMethodAdvisor<T> implements AuthorizationAdvisor {
  private static final Mono<Authentication> USER = ReactiveSecurityContextHolder.getContext()
      .mapNotNull(SecurityContext::getAuthentication)
      .defaultIfEmpty(new AnonymousAuthenticationToken(
          "key", "anonymous", AuthorityUtils.createAuthorityList("ROLE_ANONYMOUS")));

  private final AuthorizationAdvisor stock;
  private final String annotation;
  private final Supplier<ReactiveAuthorizationManager<T>> manager;

  PlainMethodAdvisor(
      AuthorizationAdvisor stock,
      String annotation,
      Supplier<ReactiveAuthorizationManager<T>> manager) {
    this.stock = stock;
    this.annotation = annotation;
    this.manager = manager;
  }

  @Override
  public final @Nullable Object invoke(MethodInvocation call) throws Throwable {
    if (!Methods.isPlain(call.getMethod())) {
      return stock.invoke(call);
    }
    Invocations.requireCoroutine(call, annotation);
    return authorize(call);
  }

  abstract @Nullable Object authorize(MethodInvocation call) throws Throwable;

  /** Awaits the manager's decision. An empty answer counts as a denial. */
  final AuthorizationResult decide(T subject) throws Exception {
    AuthorizationResult decision = await(manager.get().authorize(USER, subject));
    return decision != null ? decision : new AuthorizationDecision(false);
  }

  /** Throws, unless the method has {@code @HandleAuthorizationDenied} to give a result instead. */
  final @Nullable Object deny(Function<MethodAuthorizationDeniedHandler, @Nullable Object> denial)
      throws Exception {
    Object fallback = denial.apply(
        manager.get() instanceof MethodAuthorizationDeniedHandler handler
            ? handler
            : new ThrowingMethodAuthorizationDeniedHandler());
    return fallback instanceof Mono<?> later ? await(later) : fallback;
  }

  @Override
  public final Pointcut getPointcut() {
    return stock.getPointcut();
  }

  @Override
  public final Advice getAdvice() {
    return this;
  }

  @Override
  public final int getOrder() {
    return stock.getOrder();
  }
}
