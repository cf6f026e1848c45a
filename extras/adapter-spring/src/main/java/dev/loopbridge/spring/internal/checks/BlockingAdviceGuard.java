package dev.loopbridge.spring.internal.checks;

import static dev.loopbridge.reactor.ReactorBridge.await;

import dev.loopbridge.spring.internal.Invocations;
import dev.loopbridge.spring.internal.Kernel;
import dev.loopbridge.spring.internal.Methods;
import java.lang.reflect.Method;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopInfrastructureBean;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.beans.factory.config.BeanPostProcessor;
import reactor.core.publisher.Mono;

/**
 * Keeps a method from suspending under {@link BlockingAdvice}. It acts only on calls from a
 * coroutine, since the same declaration is sound in blocking code.
 *
 * <p>This post-processor is unordered, so it runs after those that add the blocking advice, and can
 * put its guard in front of that advice.
 */
final class BlockingAdviceGuard implements BeanPostProcessor {
  private final Pointcut guarded = new StaticMethodMatcherPointcut() {
    @Override
    public boolean matches(Method method, Class<?> type) {
      return Methods.isPlain(method) && BlockingAdvice.on(method, type).isPresent();
    }
  };

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (bean instanceof Advised proxy
        && !(bean instanceof AopInfrastructureBean)
        && !proxy.isFrozen()
        && AopUtils.canApply(guarded, AopUtils.getTargetClass(bean))) {
      proxy.addAdvisor(
          indexOfBlockingAdvice(proxy.getAdvisors()),
          new DefaultPointcutAdvisor(guarded, (MethodInterceptor) this::guard));
    }
    return bean;
  }

  /** The guard goes here and not first, since earlier advice, such as a security check, may suspend. */
  private static int indexOfBlockingAdvice(Advisor[] advisors) {
    return IntStream.range(0, advisors.length)
        .filter(i -> BlockingAdvice.isAppliedBy(advisors[i].getAdvice()))
        .findFirst()
        .orElse(0);
  }

  private @Nullable Object guard(MethodInvocation call) throws Throwable {
    if (!Kernel.inCoroutine()) {
      return call.proceed();
    }
    Method method = call.getMethod();
    if (Stream.of(method.getExceptionTypes()).anyMatch(t -> t.isAssignableFrom(Exception.class))) {
      throw refusal(call, null);
    }
    // The method cannot await, but it could sleep, emit or iterate. Those fail in an operator.
    try {
      return await(Mono.fromCallable(() -> Invocations.proceed(call)));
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

  private static IllegalStateException refusal(MethodInvocation call, @Nullable Exception cause) {
    Method method = call.getMethod();
    BlockingAdvice advice =
        BlockingAdvice.on(method, Invocations.targetClass(call)).orElseThrow();
    return new IllegalStateException(
        Methods.nameOf(method) + " " + advice.refusal()
            + " If it only blocks, call it in toThread(() -> ...).",
        cause);
  }
}
