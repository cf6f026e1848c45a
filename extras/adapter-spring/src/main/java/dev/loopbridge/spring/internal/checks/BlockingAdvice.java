package dev.loopbridge.spring.internal.checks;

import java.lang.reflect.Method;
import java.util.Optional;
import java.util.stream.Stream;
import org.aopalliance.aop.Advice;
import org.springframework.aop.support.AopUtils;
import org.springframework.cache.annotation.AnnotationCacheOperationSource;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;

/**
 * The annotations whose advice blocks its thread, and so the whole loop, or mistakes a cancel for a
 * failure. They are known by name, since each exists only in some versions of Spring.
 */
enum BlockingAdvice {
  RETRYABLE(
      "@Retryable",
      "which would retry a cancel, and block the other tasks between attempts. Return"
          + " mono(() -> ...) from it, or retry in its body with"
          + " within(work -> work.retryWhen(Retry.backoff(...)), () -> ...).") {
    @Override
    boolean isOn(Method method, Class<?> type) {
      return find("org.springframework.resilience.annotation.Retryable", method, type)
          .isPresent();
    }
  },

  SPRING_RETRY(
      "@Retryable",
      "which would block the other tasks between attempts, and can retry a cancel. Retry in its"
          + " body with within(work -> work.retryWhen(Retry.backoff(...)), () -> ...).") {
    @Override
    boolean isOn(Method method, Class<?> type) {
      return find("org.springframework.retry.annotation.Retryable", method, type)
          .isPresent();
    }
  },

  CONCURRENCY_LIMIT(
      "@ConcurrencyLimit",
      "whose wait would deadlock two tasks of one request. Hold a permit of an AsyncSemaphore in its"
          + " body, or say policy = REJECT.") {
    @Override
    boolean isOn(Method method, Class<?> type) {
      var limit = find("org.springframework.resilience.annotation.ConcurrencyLimit", method, type);
      return limit.isPresent()
          && !limit.getValue("policy").map(Object::toString).orElse("").equals("REJECT");
    }
  },

  SYNCHRONIZED_CACHE(
      "@Cacheable(sync = true)",
      "whose lock would deadlock two tasks of one request. Remove sync = true, or return"
          + " mono(() -> ...) from it.") {
    @Override
    boolean isOn(Method method, Class<?> type) {
      var operations = CACHING.getCacheOperations(method, type);
      return operations != null
          && operations.stream()
              .anyMatch(operation -> operation instanceof CacheableOperation c && c.isSync());
    }
  };

  private static final CacheOperationSource CACHING = new AnnotationCacheOperationSource(false);

  private final String annotation;
  private final String reasonAndFix;

  BlockingAdvice(String annotation, String reasonAndFix) {
    this.annotation = annotation;
    this.reasonAndFix = reasonAndFix;
  }

  static Optional<BlockingAdvice> on(Method method, Class<?> type) {
    return Stream.of(values()).filter(advice -> advice.isOn(method, type)).findFirst();
  }

  /** Returns whether {@code advice} is the interceptor behind any of these annotations. */
  static boolean isAppliedBy(Advice advice) {
    String type = advice.getClass().getName();
    return advice instanceof CacheInterceptor
        || type.startsWith("org.springframework.resilience.")
        || type.startsWith("org.springframework.retry.");
  }

  abstract boolean isOn(Method method, Class<?> type);

  /** Returns the message that follows the method's name. */
  String refusal() {
    return "can suspend, so it cannot be " + annotation + ", " + reasonAndFix;
  }

  private static MergedAnnotation<?> find(String annotation, Method method, Class<?> type) {
    Method specific = AopUtils.getMostSpecificMethod(method, type);
    MergedAnnotation<?> found =
        MergedAnnotations.from(specific, SearchStrategy.TYPE_HIERARCHY).get(annotation);
    return found.isPresent()
        ? found
        : MergedAnnotations.from(type, SearchStrategy.TYPE_HIERARCHY).get(annotation);
  }
}
