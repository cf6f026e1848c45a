package dev.loopbridge.lint;

import java.util.Set;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/** What a method's annotations say about how Spring calls it. */
final class Spring {
  static final String JAKARTA_TRANSACTIONAL = "jakarta.transaction.Transactional";

  private static final Set<String> TRANSACTIONAL =
      Set.of("org.springframework.transaction.annotation.Transactional", JAKARTA_TRANSACTIONAL);
  private static final Set<String> ASYNC =
      Set.of("org.springframework.scheduling.annotation.Async");
  private static final Set<String> HANDLER_OR_JOB = Set.of(
      "org.springframework.scheduling.annotation.Scheduled",
      "org.springframework.scheduling.annotation.Schedules",
      "org.springframework.web.bind.annotation.RequestMapping",
      "org.springframework.web.service.annotation.HttpExchange");

  private final InheritedAnnotations annotations;

  Spring(InheritedAnnotations annotations) {
    this.annotations = annotations;
  }

  boolean isHandlerOrJob(Method method) {
    return annotations.find(method, HANDLER_OR_JOB) != null;
  }

  /** Returns whether the starter calls {@code method} in a coroutine. */
  boolean isSuspendingHandlerOrJob(Method method) {
    return isHandlerOrJob(method)
        && method.returnsPlainValue()
        && annotations.findOnMethodOrClass(method, Library.SUSPENDING_ANNOTATION) != null;
  }

  boolean isAsync(Method method) {
    return proxyAnnotation(method, ASYNC) != null;
  }

  boolean isPlainTransactional(Method method) {
    return transactionOf(method) != null && method.returnsPlainValue();
  }

  @Nullable
  AnnotationMirror transactionOf(Method method) {
    return proxyAnnotation(method, TRANSACTIONAL);
  }

  /** A proxy never sees a constructor, or a private or static method. */
  private @Nullable AnnotationMirror proxyAnnotation(Method method, Set<String> names) {
    Set<Modifier> modifiers = method.element().getModifiers();
    boolean isProxied = method.element().getKind() == ElementKind.METHOD
        && !modifiers.contains(Modifier.PRIVATE)
        && !modifiers.contains(Modifier.STATIC);
    return isProxied ? annotations.findOnMethodOrClass(method, names) : null;
  }
}
