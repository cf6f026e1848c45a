package dev.loopbridge.spring.internal;

import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;

/** Helpers for advice that runs an intercepted call in a coroutine. */
public final class Invocations {
  private Invocations() {}

  /** Proceeds with {@code call}. Wraps a Throwable that is neither an Exception nor an Error. */
  public static @Nullable Object proceed(MethodInvocation call) throws Exception {
    try {
      return call.proceed();
    } catch (Throwable e) {
      throw Failures.asException(e);
    }
  }

  /** Returns the class of the bean behind the proxy. */
  public static Class<?> targetClass(MethodInvocation call) {
    Object target = call.getThis();
    return target == null ? call.getMethod().getDeclaringClass() : AopUtils.getTargetClass(target);
  }

  /** Refuses a call whose {@code annotation} needs the Context that only a coroutine has. */
  public static void requireCoroutine(MethodInvocation call, String annotation) {
    if (!Kernel.inCoroutine()) {
      throw new IllegalStateException(Methods.nameOf(call.getMethod()) + " is " + annotation
          + " and returns a plain value, so it must be called in a coroutine, which thread \""
          + Thread.currentThread().getName() + "\" is not running here. Call it from a @Suspending"
          + " method, or wrap the call in mono(() -> ...) or Async.run(() -> ...).");
    }
  }
}
