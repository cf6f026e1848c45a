package dev.loopbridge.spring.internal.security;

import static dev.loopbridge.reactor.ReactorBridge.await;

import dev.loopbridge.Output;
import dev.loopbridge.spring.internal.Invocations;
import dev.loopbridge.spring.internal.Methods;
import java.util.Optional;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.authorization.AuthorizationDeniedException;
import org.springframework.security.authorization.AuthorizationResult;
import org.springframework.security.authorization.ReactiveAuthorizationManager;
import org.springframework.security.authorization.method.MethodAuthorizationDeniedHandler;
import org.springframework.security.authorization.method.MethodInvocationResult;
import org.springframework.security.authorization.method.ThrowingMethodAuthorizationDeniedHandler;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContext;
import reactor.core.Exceptions;
import reactor.core.publisher.Mono;

/** What Spring Security's annotations do around a plain method. */
final class PlainMethodChecks {
  private static final Mono<Authentication> USER = ReactiveSecurityContextHolder.getContext()
      .mapNotNull(SecurityContext::getAuthentication)
      .defaultIfEmpty(new AnonymousAuthenticationToken(
          "key", "anonymous", AuthorityUtils.createAuthorityList("ROLE_ANONYMOUS")));

  private PlainMethodChecks() {}

  static @Nullable Object preAuthorize(
      MethodInvocation call, ReactiveAuthorizationManager<MethodInvocation> manager)
      throws Throwable {
    Invocations.requireCoroutine(call, "@PreAuthorize");
    AuthorizationResult decision = decide(manager, call);
    if (!decision.isGranted()) {
      return deny(call, manager, handler -> handler.handleDeniedInvocation(call, decision));
    }
    try {
      return call.proceed();
    } catch (AuthorizationDeniedException denied) {
      return deny(call, manager, handler -> handler.handleDeniedInvocation(call, denied));
    }
  }

  /** A null result is checked like any other. */
  static @Nullable Object postAuthorize(
      MethodInvocation call, ReactiveAuthorizationManager<MethodInvocationResult> manager)
      throws Throwable {
    Invocations.requireCoroutine(call, "@PostAuthorize");
    Object value;
    try {
      value = call.proceed();
    } catch (AuthorizationDeniedException denied) {
      return deny(call, manager, handler -> handler.handleDeniedInvocation(call, denied));
    }
    MethodInvocationResult result = new MethodInvocationResult(call, value);
    AuthorizationResult decision = decide(manager, result);
    return decision.isGranted()
        ? value
        : deny(call, manager, handler -> handler.handleDeniedInvocationResult(result, decision));
  }

  /** Spring's advice can filter a plain method's publisher argument, but wraps a checked failure. */
  static @Nullable Object preFilter(MethodInvocation call, MethodInterceptor stock)
      throws Throwable {
    try {
      return stock.invoke(call);
    } catch (RuntimeException failure) {
      throw Exceptions.unwrap(failure);
    }
  }

  /** Awaits the manager's decision. An empty answer counts as a denial. */
  private static <T> AuthorizationResult decide(ReactiveAuthorizationManager<T> manager, T subject)
      throws Exception {
    AuthorizationResult decision = await(manager.authorize(USER, subject));
    return decision != null ? decision : new AuthorizationDecision(false);
  }

  /**
   * Throws, unless the method has {@code @HandleAuthorizationDenied} to give a result instead. If the
   * method streams, that result is its only item, as it would be for a Flux.
   */
  private static @Nullable Object deny(
      MethodInvocation call,
      ReactiveAuthorizationManager<?> manager,
      Function<MethodAuthorizationDeniedHandler, @Nullable Object> denial)
      throws Exception {
    Object answer = denial.apply(
        manager instanceof MethodAuthorizationDeniedHandler handler
            ? handler
            : new ThrowingMethodAuthorizationDeniedHandler());
    Object result = answer instanceof Mono<?> later ? await(later) : answer;
    Optional<Output<Object>> out = Methods.outputAmong(call.getArguments());
    if (result != null && out.isPresent() && call.getMethod().getReturnType() == void.class) {
      out.get().emit(result);
      return null;
    }
    return result;
  }
}
