package dev.loopbridge.lint;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;

/** Knows the methods that run in a coroutine by their declaration, whatever their bodies do. */
final class EntryPoints {
  /** In a {@code @Suspending} class, Spring calls methods with these annotations in a coroutine. */
  private static final Set<String> HANDLER_ANNOTATIONS = Set.of(
      "org.springframework.scheduling.annotation.Scheduled",
      "org.springframework.scheduling.annotation.Schedules",
      "org.springframework.web.bind.annotation.RequestMapping",
      "org.springframework.web.service.annotation.HttpExchange");

  private final Program program;
  private final Map<TypeElement, List<ExecutableElement>> byType = new HashMap<>();

  EntryPoints(Program program) {
    this.program = program;
  }

  /** Returns whether {@code method} is an entry point, or overrides one. */
  boolean contains(Method method) {
    for (ExecutableElement entry : byType.computeIfAbsent(method.ownerType(), this::find)) {
      if (entry.equals(method.element()) || program.overrides(method, entry)) {
        return true;
      }
    }
    return false;
  }

  private List<ExecutableElement> find(TypeElement type) {
    List<TypeElement> hierarchy = new ArrayList<>();
    boolean annotated = false;
    for (TypeElement each : program.withSupertypes(type)) {
      if (!Names.of(each).startsWith("java.")) {
        hierarchy.add(each);
        annotated |= Library.isAnnotatedSuspending(each);
      }
    }
    List<ExecutableElement> found = new ArrayList<>();
    for (TypeElement each : hierarchy) {
      for (ExecutableElement method : ElementFilter.methodsIn(each.getEnclosedElements())) {
        if (program.method(method).isDeclaredSuspending()
            || (annotated && isPlainHandler(method))) {
          found.add(method);
        }
      }
    }
    return found;
  }

  private static boolean isPlainHandler(ExecutableElement method) {
    return Annotations.findComposed(method, HANDLER_ANNOTATIONS) != null
        && !Reactive.isPublisher(method.getReturnType());
  }
}
