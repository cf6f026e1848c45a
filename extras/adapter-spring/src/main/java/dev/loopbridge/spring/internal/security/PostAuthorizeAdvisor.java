package dev.loopbridge.spring.internal.security;

import dev.loopbridge.spring.internal.Methods;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authorization.AuthorizationDeniedException;
import org.springframework.security.authorization.AuthorizationResult;
import org.springframework.security.authorization.ReactiveAuthorizationManager;
import org.springframework.security.authorization.method.AuthorizationAdvisor;
import org.springframework.security.authorization.method.MethodInvocationResult;

/** {@code @PostAuthorize} on a plain method. A null result is checked like any other. */
final class PostAuthorizeAdvisor extends PlainMethodAdvisor<MethodInvocationResult> {
  PostAuthorizeAdvisor(
      AuthorizationAdvisor stock,
      Supplier<ReactiveAuthorizationManager<MethodInvocationResult>> manager) {
    super(stock, "@PostAuthorize", manager);
  }

  @Override
  @Nullable
  Object authorize(MethodInvocation call) throws Throwable {
    if (Methods.countOutputs(call.getMethod()) > 0) {
      throw new IllegalStateException(Methods.nameOf(call.getMethod())
          + " takes an Output, so its items would be sent before @PostAuthorize could refuse them."
          + " Use @PreAuthorize, or check each item before you emit it.");
    }
    Object value;
    try {
      value = call.proceed();
    } catch (AuthorizationDeniedException denied) {
      return deny(handler -> handler.handleDeniedInvocation(call, denied));
    }
    MethodInvocationResult result = new MethodInvocationResult(call, value);
    AuthorizationResult decision = decide(result);
    return decision.isGranted()
        ? value
        : deny(handler -> handler.handleDeniedInvocationResult(result, decision));
  }
}
