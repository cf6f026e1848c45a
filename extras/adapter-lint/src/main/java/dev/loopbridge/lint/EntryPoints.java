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
  /** What makes Spring call a method of a {@code @Suspending} class in a coroutine. */
  private static final Set<String> HANDLER_MARKS = Set.of(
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
  boolean include(Method method) {
    for (ExecutableElement entry : byType.computeIfAbsent(method.ownerType(), this::find)) {
      if (entry.equals(method.element()) || program.overrides(method, entry)) {
        return true;
      }
    }
    return false;
  }

  private List<ExecutableElement> find(TypeElement type) {
    List<TypeElement> lineage = new ArrayList<>();
    boolean marked = false;
    for (TypeElement each : program.withSupertypes(type)) {
      if (!Names.of(each).startsWith("java.")) {
        lineage.add(each);
        marked |= Library.isMarkedSuspending(each);
      }
    }
    List<ExecutableElement> found = new ArrayList<>();
    for (TypeElement each : lineage) {
      for (ExecutableElement method : ElementFilter.methodsIn(each.getEnclosedElements())) {
        if (program.method(method).isDeclaredSuspending() || (marked && isPlainHandler(method))) {
          found.add(method);
        }
      }
    }
    return found;
  }

  private static boolean isPlainHandler(ExecutableElement method) {
    return Annotations.findComposed(method, HANDLER_MARKS) != null
        && !Reactive.isPublisher(method.getReturnType());
  }
}
