package dev.loopbridge.spring.internal.resilience;

import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.spring.internal.Failures;
import dev.loopbridge.spring.internal.Kernel;
import dev.loopbridge.spring.internal.Methods;
import dev.loopbridge.spring.internal.RefusedCallException;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.core.functions.CheckedSupplier;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RequestNotPermitted;
import io.github.resilience4j.retry.MaxRetriesExceededException;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.spring6.bulkhead.configure.BulkheadAspectExt;
import io.github.resilience4j.spring6.circuitbreaker.configure.CircuitBreakerAspectExt;
import io.github.resilience4j.spring6.fallback.FallbackDecorator;
import io.github.resilience4j.spring6.fallback.FallbackMethod;
import io.github.resilience4j.spring6.ratelimiter.configure.RateLimiterAspectExt;
import io.github.resilience4j.spring6.retry.configure.RetryAspectExt;
import io.github.resilience4j.spring6.timelimiter.configure.TimeLimiterAspectExt;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.time.Duration;
import java.util.concurrent.Future;
import org.aspectj.lang.ProceedingJoinPoint;
import org.jspecify.annotations.Nullable;

/**
 * What resilience4j's aspects do around a plain method that is called in a coroutine. Their own code
 * for such a method blocks while it waits, and keeps a breaker's permit when it is cancelled.
 *
 * <p>A cancel or a {@link RefusedCallException} says nothing about the service behind the method. So
 * neither is counted, retried or given to a fallback.
 */
@SuppressWarnings("NullAway") // NullAway cannot see that these calls may return null.
final class PlainMethodResilience
    implements CircuitBreakerAspectExt,
        RetryAspectExt,
        RateLimiterAspectExt,
        BulkheadAspectExt,
        TimeLimiterAspectExt,
        FallbackDecorator {

  /** The aspects ask at each call, on the caller's thread. */
  @Override
  @SuppressWarnings("rawtypes") // As resilience4j declares it.
  public boolean canHandleReturnType(Class type) {
    return supports(type);
  }

  @Override
  public boolean supports(Class<?> type) {
    return Kernel.inCoroutine()
        && !Methods.isReactive(type)
        && !Future.class.isAssignableFrom(type);
  }

  @Override
  public @Nullable Object handle(ProceedingJoinPoint call, CircuitBreaker breaker, String name)
      throws Exception {
    breaker.acquirePermission();
    long start = breaker.getCurrentTimestamp();
    Object result;
    try {
      result = attempt(call);
    } catch (CancelledError | RefusedCallException uncounted) {
      breaker.releasePermission();
      throw uncounted;
    } catch (Throwable failure) {
      breaker.onError(breaker.getCurrentTimestamp() - start, breaker.getTimestampUnit(), failure);
      throw failure;
    }
    breaker.onResult(breaker.getCurrentTimestamp() - start, breaker.getTimestampUnit(), result);
    return result;
  }

  @Override
  public @Nullable Object handle(ProceedingJoinPoint call, Retry retry, String name)
      throws Exception {
    Retry.AsyncContext<Object> attempts = retry.asyncContext();
    while (true) {
      Object result;
      try {
        result = attempt(call);
      } catch (RefusedCallException uncounted) {
        throw uncounted;
      } catch (Exception failure) {
        long waitMillis = attempts.onError(failure);
        if (waitMillis < 0) {
          throw failure;
        }
        sleep(Duration.ofMillis(waitMillis));
        continue;
      }
      long waitMillis = attempts.onResult(result);
      if (waitMillis < 0) {
        return complete(attempts, result);
      }
      Kernel.discard(result);
      sleep(Duration.ofMillis(waitMillis));
    }
  }

  private static @Nullable Object complete(
      Retry.AsyncContext<Object> attempts, @Nullable Object result) {
    try {
      attempts.onComplete();
      return result;
    } catch (MaxRetriesExceededException rejected) {
      Kernel.discard(result);
      throw rejected;
    }
  }

  /** A rate limiter cannot take a permit back, so a cancel leaves it spent. */
  @Override
  public @Nullable Object handle(ProceedingJoinPoint call, RateLimiter limiter, String name)
      throws Exception {
    long waitNanos = limiter.reservePermission();
    if (waitNanos < 0) {
      throw RequestNotPermitted.createRequestNotPermitted(limiter);
    }
    if (waitNanos > 0) {
      sleep(Duration.ofNanos(waitNanos));
    }
    Object result;
    try {
      result = attempt(call);
    } catch (CancelledError | RefusedCallException uncounted) {
      throw uncounted;
    } catch (Throwable failure) {
      limiter.onError(failure);
      throw failure;
    }
    limiter.onResult(result);
    return result;
  }

  @Override
  public @Nullable Object handle(ProceedingJoinPoint call, Bulkhead bulkhead, String name)
      throws Exception {
    if (!bulkhead.getBulkheadConfig().getMaxWaitDuration().isZero()) {
      throw new RefusedCallException(name + " was called in a coroutine, but its @Bulkhead \""
          + bulkhead.getName() + "\" has a maxWaitDuration, and that wait would block the tasks"
          + " that hold its permits. Set maxWaitDuration to 0, or wait for an AsyncSemaphore.");
    }
    bulkhead.acquirePermission();
    Runnable release = bulkhead::onComplete;
    try {
      return attempt(call);
    } catch (CancelledError | RefusedCallException uncounted) {
      release = bulkhead::releasePermission;
      throw uncounted;
    } finally {
      release.run();
    }
  }

  @Override
  public @Nullable Object handle(ProceedingJoinPoint call, TimeLimiter limiter, String name)
      throws Exception {
    Coroutine<@Nullable Object> attempt = () -> attempt(call);
    Object result;
    try {
      result = withTimeout(limiter.getTimeLimiterConfig().getTimeoutDuration(), attempt);
    } catch (CancelledError | RefusedCallException uncounted) {
      throw uncounted;
    } catch (Throwable failure) {
      limiter.onError(failure);
      throw failure;
    }
    limiter.onSuccess();
    return result;
  }

  @Override
  public CheckedSupplier<Object> decorate(FallbackMethod fallback, CheckedSupplier<Object> call) {
    return () -> {
      try {
        return call.get();
      } catch (CancelledError | RefusedCallException uncounted) {
        throw uncounted;
      } catch (Throwable failure) {
        return fallback.fallback(failure);
      }
    };
  }

  /** The scope makes the method's tasks part of the attempt: they end with it, and can fail it. */
  private static @Nullable Object attempt(ProceedingJoinPoint call) throws Exception {
    return Kernel.attempt(() -> {
      try {
        return call.proceed();
      } catch (Throwable failure) {
        throw Failures.asException(failure);
      }
    });
  }
}
