package dev.loopbridge.spring.internal.checks;

import dev.loopbridge.spring.internal.ExistingProxyPostProcessor;
import dev.loopbridge.spring.internal.Invocations;
import dev.loopbridge.spring.internal.Kernel;
import dev.loopbridge.spring.internal.Methods;
import dev.loopbridge.spring.internal.RefusedCallException;
import java.lang.reflect.Method;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.StaticMethodMatcherPointcut;

/**
 * Keeps a method from suspending under {@link BlockingAdvice}. It acts only on calls from a
 * coroutine, since the same declaration is sound in blocking code.
 */
final class BlockingAdviceGuard extends ExistingProxyPostProcessor {
  private final Pointcut guarded = new StaticMethodMatcherPointcut() {
    @Override
    public boolean matches(Method method, Class<?> type) {
      return Methods.isPlain(method) && BlockingAdvice.on(method, type).isPresent();
    }
  };
  private final Advisor advisor =
      new DefaultPointcutAdvisor(guarded, (MethodInterceptor) this::guard);

  @Override
  protected void advise(Advised proxy) {
    if (AopUtils.canApply(guarded, AopUtils.getTargetClass(proxy))) {
      insert(proxy, indexOfBlockingAdvice(proxy.getAdvisors()), advisor);
    }
  }

  /** The guard goes here and not first, since earlier advice, such as a security check, may suspend. */
  private static int indexOfBlockingAdvice(Advisor[] advisors) {
    return IntStream.range(0, advisors.length)
        .filter(i -> BlockingAdvice.isAppliedBy(advisors[i].getAdvice()))
        .findFirst()
        .orElse(0);
  }

  @SuppressWarnings("NullAway") // NullAway cannot see that a Callable may return null.
  private @Nullable Object guard(MethodInvocation call) throws Throwable {
    if (!Kernel.inCoroutine()) {
      return call.proceed();
    }
    Method method = call.getMethod();
    if (Stream.of(method.getExceptionTypes()).anyMatch(t -> t.isAssignableFrom(Exception.class))) {
      throw refusal(call, null);
    }
    // The method cannot await, but it could sleep, emit or iterate. This makes those calls fail.
    try {
      return Kernel.callOutsideCoroutine(() -> Invocations.proceed(call));
    } catch (IllegalStateException e) {
      throw isRefusalToSuspend(e) ? refusal(call, e) : e;
    }
  }

  private static boolean isRefusalToSuspend(Exception e) {
    StackTraceElement[] stack = e.getStackTrace();
    String thrower = stack.length > 0 ? stack[0].getClassName() : "";
    return thrower.startsWith("dev.loopbridge.internal.")
        || thrower.equals(Invocations.class.getName());
  }

  private static RefusedCallException refusal(MethodInvocation call, @Nullable Exception cause) {
    Method method = call.getMethod();
    BlockingAdvice advice =
        BlockingAdvice.on(method, Invocations.targetClass(call)).orElseThrow();
    return new RefusedCallException(
        Methods.nameOf(method) + " " + advice.refusal()
            + " If it only blocks, call it in toThread(() -> ...).",
        cause);
  }
}
