package dev.loopbridge.spring.internal.scheduling;

import static dev.loopbridge.reactor.ReactorBridge.await;

import dev.loopbridge.Async;
import dev.loopbridge.spring.internal.Invocations;
import dev.loopbridge.spring.internal.Kernel;
import dev.loopbridge.spring.internal.Methods;
import dev.loopbridge.spring.internal.RunningBodies;
import dev.loopbridge.spring.internal.cancellation.CancelGuard;
import java.lang.reflect.Method;
import java.util.concurrent.CancellationException;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Pointcut;
import org.springframework.aop.framework.autoproxy.AbstractBeanFactoryAwareAdvisingPostProcessor;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.scheduling.annotation.Scheduled;
import reactor.core.publisher.Mono;

/**
 * Advises each {@code @Suspending @Scheduled} method to start a coroutine and wait for it. To the
 * scheduler it stays a blocking method, whose failure reaches the error handler.
 */
@SuppressWarnings("serial") // Its superclass is Serializable, but it is never serialized.
final class SuspendingJobs extends AbstractBeanFactoryAwareAdvisingPostProcessor {
  // Jobs are cancelled in a shutdown's first phase. The scheduler, which stops later, would
  // otherwise wait for an endless job.
  private final RunningBodies bodies =
      new RunningBodies(SmartLifecycle.DEFAULT_PHASE, ShuttingDown::new);

  SuspendingJobs() {
    Pointcut jobs = new StaticMethodMatcherPointcut() {
      @Override
      public boolean matches(Method method, Class<?> type) {
        return isJob(AopUtils.getMostSpecificMethod(method, type), type);
      }
    };
    advisor = new DefaultPointcutAdvisor(jobs, (MethodInterceptor) this::run);
    setProxyTargetClass(true);
    setBeforeExistingAdvisors(true); // @Transactional needs the coroutine.
    setOrder(LOWEST_PRECEDENCE - 1); // Before Spring's scheduling, which must see the proxy.
  }

  RunningBodies bodies() {
    return bodies;
  }

  @Override
  protected boolean isEligible(Class<?> type) {
    return AnnotationUtils.isCandidateClass(type, Scheduled.class) && super.isEligible(type);
  }

  private static boolean isJob(Method method, Class<?> type) {
    return Methods.isScheduled(method) && Methods.isSuspending(method, type);
  }

  @SuppressWarnings("NullAway") // NullAway cannot see that a Coroutine may return null.
  private @Nullable Object run(MethodInvocation call) throws Throwable {
    if (Kernel.inCoroutine()) {
      return call.proceed();
    }
    try {
      // The proxy's own guard is outside this coroutine, and cannot see its cancels.
      Mono<Object> job = bodies.monoOf(() -> CancelGuard.guard(() -> Invocations.proceed(call)));
      return Async.run(() -> await(job));
    } catch (ShuttingDown e) {
      if (call.getMethod().getReturnType() != void.class) {
        throw e;
      }
      return null; // Not a failure for the scheduler to log.
    }
  }

  private static final class ShuttingDown extends CancellationException {
    ShuttingDown() {
      super("The application is shutting down.");
    }
  }
}
