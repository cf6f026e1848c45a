package dev.loopbridge.spring.internal.cancellation;

import dev.loopbridge.spring.internal.ExistingProxyPostProcessor;
import java.io.Serializable;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.DefaultPointcutAdvisor;

/** Puts a {@link CancelGuard} around all the advice of each proxy. */
final class CancelGuardPostProcessor extends ExistingProxyPostProcessor {
  // Serializable, so that a proxy which was serializable still is.
  private static final Advisor GUARD = new DefaultPointcutAdvisor(
      (MethodInterceptor & Serializable) call -> CancelGuard.guard(call::proceed));

  @Override
  protected void advise(Advised proxy) {
    insert(proxy, 0, GUARD);
  }
}
