package dev.loopbridge.spring.internal;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpEntity;
import org.springframework.util.ClassUtils;

/**
 * Finds a publisher or stage in the result of a method that is declared plain. Its work comes after
 * the method has returned, and so escapes the advice around the method.
 */
public final class LateResults {
  private static final boolean HAS_SPRING_WEB = ClassUtils.isPresent(
      "org.springframework.http.HttpEntity", LateResults.class.getClassLoader());

  private LateResults() {}

  /** Returns whether {@code result} is a publisher or stage, or a response that has one as its body. */
  public static boolean isLate(@Nullable Object result) {
    Object value =
        HAS_SPRING_WEB && result instanceof HttpEntity<?> entity ? entity.getBody() : result;
    return value != null && Methods.isReactive(value.getClass());
  }

  /** Returns whether {@code method} is declared to return a response with such a body. */
  public static boolean declaresLateBody(Method method, Class<?> beanType) {
    return HAS_SPRING_WEB
        && HttpEntity.class.isAssignableFrom(method.getReturnType())
        && Methods.isReactive(ResolvableType.forMethodReturnType(method, beanType)
            .as(HttpEntity.class)
            .getGeneric()
            .toClass());
  }
}
