package dev.loopbridge.spring.internal.security;

import dev.loopbridge.spring.internal.Methods;
import org.aopalliance.aop.Advice;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Pointcut;
import org.springframework.security.authorization.method.AuthorizationAdvisor;

/** Takes the place of one of Spring Security's advisors, and leaves reactive methods to it. */
final class PlainMethodAdvisor implements AuthorizationAdvisor {
  private final AuthorizationAdvisor stock;
  private final MethodInterceptor forPlainMethods;

  PlainMethodAdvisor(AuthorizationAdvisor stock, MethodInterceptor forPlainMethods) {
    this.stock = stock;
    this.forPlainMethods = forPlainMethods;
  }

  @Override
  public @Nullable Object invoke(MethodInvocation call) throws Throwable {
    return Methods.isPlain(call.getMethod()) ? forPlainMethods.invoke(call) : stock.invoke(call);
  }

  @Override
  public Pointcut getPointcut() {
    return stock.getPointcut();
  }

  @Override
  public Advice getAdvice() {
    return this;
  }

  @Override
  public int getOrder() {
    return stock.getOrder();
  }
}
