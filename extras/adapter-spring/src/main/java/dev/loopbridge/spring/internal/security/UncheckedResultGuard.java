package dev.loopbridge.spring.internal.security;

import dev.loopbridge.Output;
import dev.loopbridge.spring.internal.Invocations;
import dev.loopbridge.spring.internal.LateResults;
import dev.loopbridge.spring.internal.Methods;
import dev.loopbridge.spring.internal.RefusedCallException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.aopalliance.aop.Advice;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Pointcut;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.security.access.prepost.PostAuthorize;
import org.springframework.security.access.prepost.PostFilter;
import org.springframework.security.authorization.method.AuthorizationAdvisor;
import org.springframework.security.authorization.method.AuthorizationInterceptorsOrder;
import org.springframework.security.authorization.method.AuthorizeReturnObject;

/**
 * Refuses a call whose values would get past an annotation that checks results: through an {@code
 * Output}, or in a publisher that the method does not declare.
 *
 * <p>This is an advisor of its own, since Spring Security gives a void method with {@code
 * AuthorizeReturnObject} no advice at all.
 */
final class UncheckedResultGuard implements AuthorizationAdvisor {
  private static final List<Class<? extends Annotation>> RESULT_CHECKS =
      List.of(PostAuthorize.class, PostFilter.class, AuthorizeReturnObject.class);

  private final Pointcut pointcut = new StaticMethodMatcherPointcut() {
    @Override
    public boolean matches(Method method, Class<?> type) {
      return AnnotationUtils.isCandidateClass(type, RESULT_CHECKS)
          && (takesOutput(method, type) || returnsPlainValue(method))
          && resultCheckOn(method, type).isPresent();
    }
  };

  @Override
  public @Nullable Object invoke(MethodInvocation call) throws Throwable {
    if (Methods.outputAmong(call.getArguments()).isPresent()) {
      throw refusal(
          call,
          "takes an Output, whose items",
          "Use @PreAuthorize, check each item before you emit it, or return a Flux.");
    }
    Object result = call.proceed();
    if (Methods.isPlain(call.getMethod()) && LateResults.isLate(result)) {
      throw refusal(
          call,
          "is declared to return a plain value, but returned a publisher, whose items",
          "Await it in the method, or declare Mono or Flux as the return type.");
    }
    return result;
  }

  private static boolean takesOutput(Method method, Class<?> type) {
    return Stream.of(AopUtils.getMostSpecificMethod(method, type).getParameterTypes())
        .anyMatch(Output.class::isAssignableFrom);
  }

  private static boolean returnsPlainValue(Method method) {
    return method.getReturnType() != void.class && Methods.isPlain(method);
  }

  private static Optional<Class<? extends Annotation>> resultCheckOn(Method method, Class<?> type) {
    Method specific = AopUtils.getMostSpecificMethod(method, type);
    return RESULT_CHECKS.stream()
        .filter(check -> AnnotatedElementUtils.hasAnnotation(specific, check)
            || AnnotatedElementUtils.hasAnnotation(type, check))
        .findFirst();
  }

  private static RefusedCallException refusal(MethodInvocation call, String fault, String fix) {
    String check = resultCheckOn(call.getMethod(), Invocations.targetClass(call))
        .orElseThrow()
        .getSimpleName();
    return new RefusedCallException(
        Methods.nameOf(call.getMethod()) + " " + fault + " @" + check + " cannot check. " + fix);
  }

  @Override
  public Pointcut getPointcut() {
    return pointcut;
  }

  @Override
  public Advice getAdvice() {
    return this;
  }

  /** Inside the three checks, so that it sees the result before they do. */
  @Override
  public int getOrder() {
    return AuthorizationInterceptorsOrder.POST_FILTER.getOrder() + 1;
  }
}
