package dev.loopbridge.spring.internal.security;

import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authorization.AuthorizationDeniedException;
import org.springframework.security.authorization.AuthorizationResult;
import org.springframework.security.authorization.ReactiveAuthorizationManager;
import org.springframework.security.authorization.method.AuthorizationAdvisor;

/** {@code @PreAuthorize} on a plain method. */
final class PreAuthorizeAdvisor extends PlainMethodAdvisor<MethodInvocation> {
  PreAuthorizeAdvisor(
      AuthorizationAdvisor stock,
      Supplier<ReactiveAuthorizationManager<MethodInvocation>> manager) {
    super(stock, "@PreAuthorize", manager);
  }

  @Override
  @Nullable
  Object authorize(MethodInvocation call) throws Throwable {
    AuthorizationResult decision = decide(call);
    if (!decision.isGranted()) {
      return deny(handler -> handler.handleDeniedInvocation(call, decision));
    }
    try {
      return call.proceed();
    } catch (AuthorizationDeniedException denied) {
      return deny(handler -> handler.handleDeniedInvocation(call, denied));
    }
  }
}
