package dev.loopbridge.spring.internal;

import dev.loopbridge.Output;
import dev.loopbridge.spring.Suspending;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.Schedules;
import org.springframework.util.ClassUtils;

/** What a method's declaration says about how it runs. */
public final class Methods {
  private static final String REQUEST_MAPPING =
      "org.springframework.web.bind.annotation.RequestMapping";
  private static final String HTTP_EXCHANGE =
      "org.springframework.web.service.annotation.HttpExchange";

  private Methods() {}

  /** Returns whether the method is declared to return a value or void, and not a publisher or stage. */
  public static boolean isPlain(Method method) {
    return !isReactive(method.getReturnType()) && !KotlinDetector.isSuspendingFunction(method);
  }

  /** Returns whether Spring knows {@code type} as a publisher or a stage. */
  public static boolean isReactive(Class<?> type) {
    return ReactiveAdapterRegistry.getSharedInstance().getAdapter(type) != null;
  }

  /** Returns whether the method is plain, and it or its bean is {@link Suspending}. */
  public static boolean isSuspending(Method method, Class<?> beanType) {
    return (AnnotatedElementUtils.hasAnnotation(method, Suspending.class)
            || AnnotatedElementUtils.hasAnnotation(beanType, Suspending.class))
        && isPlain(method);
  }

  public static boolean isHandler(Method method) {
    return hasAnnotation(method, REQUEST_MAPPING) || isHttpExchange(method);
  }

  public static boolean isHttpExchange(Method method) {
    return hasAnnotation(method, HTTP_EXCHANGE);
  }

  public static boolean isScheduled(Method method) {
    return !AnnotatedElementUtils.getMergedRepeatableAnnotations(
            method, Scheduled.class, Schedules.class)
        .isEmpty();
  }

  public static int countOutputs(Method method) {
    return (int)
        Stream.of(method.getParameterTypes()).filter(Output.class::equals).count();
  }

  /** Returns the first {@link Output} among the arguments of a call. */
  @SuppressWarnings("unchecked") // The caller answers for what it emits.
  public static Optional<Output<Object>> outputAmong(@Nullable Object[] arguments) {
    return Stream.of(arguments).filter(Output.class::isInstance).findFirst().map(out ->
        (Output<Object>) out);
  }

  /** Names a method for an error message, as in {@code Orders.place()}. */
  public static String nameOf(Method method) {
    return ClassUtils.getShortName(method.getDeclaringClass()) + "." + method.getName() + "()";
  }

  private static boolean hasAnnotation(Method method, String annotation) {
    return MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY).isPresent(annotation);
  }
}
