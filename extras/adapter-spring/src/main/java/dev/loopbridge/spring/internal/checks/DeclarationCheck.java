package dev.loopbridge.spring.internal.checks;

import dev.loopbridge.spring.Suspending;
import dev.loopbridge.spring.internal.Methods;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Fails the start-up for a {@code @Suspending} method or class that cannot work as declared. */
final class DeclarationCheck implements BeanPostProcessor, PriorityOrdered {
  private static final String NO_ENTRY_POINT = "is @Suspending, which starts a coroutine only for a"
      + " request handler or a @Scheduled method. Remove it: a method that a coroutine calls needs"
      + " no annotation, and any other can return mono(() -> ...).";

  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    Class<?> type = ClassUtils.getUserClass(bean);
    if (AnnotationUtils.isCandidateClass(type, Suspending.class) && !Proxy.isProxyClass(type)) {
      Method[] methods =
          ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS);
      for (Method method : methods) {
        String fault = faultOf(method, type);
        if (fault != null) {
          throw new IllegalStateException(Methods.nameOf(method) + " " + fault);
        }
      }
      if (AnnotatedElementUtils.hasAnnotation(type, Suspending.class)
          && Stream.of(methods).noneMatch(DeclarationCheck::isEntryPoint)) {
        throw new IllegalStateException(ClassUtils.getShortName(type) + " " + NO_ENTRY_POINT);
      }
    }
    return bean;
  }

  private static boolean isEntryPoint(Method method) {
    return Methods.isHandler(method) || Methods.isScheduled(method);
  }

  private static @Nullable String faultOf(Method method, Class<?> type) {
    boolean annotated = AnnotatedElementUtils.hasAnnotation(method, Suspending.class);
    if (annotated && !Methods.isPlain(method)) {
      return "is @Suspending, but returns a " + method.getReturnType().getSimpleName()
          + ". Return the value itself, or take an Output<T> to stream, or remove @Suspending.";
    }
    if (!Methods.isSuspending(method, type)) {
      return Methods.countOutputs(method) > 0 && Methods.isHandler(method)
          ? "takes an Output, which only a suspending handler is given."
              + " Annotate it with @Suspending, and have it return void."
          : null;
    }
    if (!isEntryPoint(method)) {
      return annotated ? NO_ENTRY_POINT : null;
    }
    return Stream.of(proxyFault(method, type), outputFault(method), adviceFault(method, type))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private static @Nullable String proxyFault(Method method, Class<?> type) {
    String cannot = "is @Suspending, so Spring must be able to override it, but ";
    int modifiers = method.getModifiers();
    int forbidden = modifiers & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL);
    if (forbidden != 0) {
      return cannot + "it is " + Modifier.toString(forbidden) + ". Remove that modifier.";
    }
    if (Modifier.isFinal(type.getModifiers()) || type.isSealed()) {
      return cannot + type.getSimpleName() + " is final, sealed or a record."
          + " Make it an ordinary class.";
    }
    if (Stream.of(type.getDeclaredConstructors())
        .allMatch(constructor -> Modifier.isPrivate(constructor.getModifiers()))) {
      return cannot + type.getSimpleName() + " has only private constructors."
          + " Make one package-private.";
    }
    if (!Modifier.isPublic(modifiers)
        && !Modifier.isProtected(modifiers)
        && !method.getDeclaringClass().getPackageName().equals(type.getPackageName())) {
      return cannot + "it is private to another package than " + type.getSimpleName()
          + "'s. Make it public.";
    }
    return null;
  }

  private static @Nullable String outputFault(Method method) {
    int outputs = Methods.countOutputs(method);
    if (outputs > 1 || (outputs == 1 && method.getReturnType() != void.class)) {
      return "streams its response, so it must take one Output and return void."
          + " To set a status or headers, take the ServerHttpResponse as well.";
    }
    if (outputs == 1 && AnnotatedElementUtils.hasAnnotation(method, Cacheable.class)) {
      return "is @Cacheable, but a cache keeps only a result, and none of what goes to an Output."
          + " Cache a method that returns the items as a List.";
    }
    return null;
  }

  private static @Nullable String adviceFault(Method method, Class<?> type) {
    return BlockingAdvice.on(method, type).map(BlockingAdvice::refusal).orElse(null);
  }
}
