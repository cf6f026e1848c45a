package dev.loopbridge.spring.internal.checks;

import dev.loopbridge.spring.internal.ExistingProxyPostProcessor;
import dev.loopbridge.spring.internal.Kernel;
import dev.loopbridge.spring.internal.Methods;
import dev.loopbridge.spring.internal.RefusedCallException;
import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.aop.target.EmptyTargetSource;

/**
 * Refuses a plain method of an HTTP interface in a coroutine that has a Context. Such a method calls
 * {@code block()}, which Reactor refuses only after it has sent the request without that Context.
 */
final class HttpInterfaceGuard extends ExistingProxyPostProcessor {
  private final Advisor advisor = new DefaultPointcutAdvisor(
      new StaticMethodMatcherPointcut() {
        @Override
        public boolean matches(Method method, Class<?> type) {
          return Methods.isPlain(method) && Methods.isHttpExchange(method);
        }
      },
      (MethodInterceptor) HttpInterfaceGuard::guard);

  /** Other advice puts a second proxy around a client. Default methods call only the inner one. */
  @Override
  protected void advise(Advised proxy) {
    if (isClient(proxy)) {
      insert(proxy, 0, advisor);
      if (AopProxyUtils.getSingletonTarget(proxy) instanceof Advised inner) {
        advise(inner);
      }
    }
  }

  /** A client has no object behind its proxies, unlike a controller with the same interface. */
  private static boolean isClient(Advised proxy) {
    return AopProxyUtils.getSingletonTarget(proxy) instanceof Advised inner
        ? isClient(inner)
        : proxy.getTargetSource() instanceof EmptyTargetSource;
  }

  private static @Nullable Object guard(MethodInvocation call) throws Throwable {
    if (Kernel.inCoroutineWithContext()) {
      throw new RefusedCallException(Methods.nameOf(call.getMethod())
          + " is a method of an HTTP interface that returns a plain value, so it would block this"
          + " coroutine, send its request without the Context, and ignore a cancel. Have it return a"
          + " Mono and await that, or call it in toThread(() -> ...).");
    }
    return call.proceed();
  }
}
