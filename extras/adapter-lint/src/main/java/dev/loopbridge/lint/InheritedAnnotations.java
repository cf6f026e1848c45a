package dev.loopbridge.lint;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/**
 * Finds annotations where Spring and JUnit look for them: also on overridden methods, on supertypes
 * and inside composed annotations. The nearest one wins.
 */
final class InheritedAnnotations {
  private final Program program;

  // For each method, class or annotation type, its annotations by qualified name, nearest first.
  private final Map<Element, Map<String, AnnotationMirror>> inherited = new HashMap<>();
  private final Map<Element, Map<String, AnnotationMirror>> declared = new HashMap<>();

  InheritedAnnotations(Program program) {
    this.program = program;
  }

  /** Returns the annotation of {@code method} that has one of {@code names}, or null. */
  @Nullable
  AnnotationMirror find(Method method, Set<String> names) {
    return first(
        inherited.computeIfAbsent(method.element(), key -> merge(program.withOverridden(method))),
        names);
  }

  /** Returns the annotation of {@code type} that has one of {@code names}, or null. */
  @Nullable
  AnnotationMirror find(TypeElement type, Set<String> names) {
    return first(
        inherited.computeIfAbsent(type, key -> merge(program.withSupertypes(type))), names);
  }

  /** Returns the annotation of {@code method}, or else of its class, or null. */
  @Nullable
  AnnotationMirror findOnMethodOrClass(Method method, Set<String> names) {
    AnnotationMirror onMethod = find(method, names);
    return onMethod != null ? onMethod : find(method.ownerType(), names);
  }

  private static @Nullable AnnotationMirror first(
      Map<String, AnnotationMirror> annotations, Set<String> names) {
    for (var annotation : annotations.entrySet()) {
      if (names.contains(annotation.getKey())) {
        return annotation.getValue();
      }
    }
    return null;
  }

  private Map<String, AnnotationMirror> merge(Collection<? extends Element> hierarchy) {
    Map<String, AnnotationMirror> all = new LinkedHashMap<>();
    for (Element element : hierarchy) {
      declaredOn(element).forEach(all::putIfAbsent);
    }
    return all;
  }

  private Map<String, AnnotationMirror> declaredOn(Element element) {
    Map<String, AnnotationMirror> all = declared.get(element);
    if (all == null) {
      all = new LinkedHashMap<>();
      declared.put(element, all); // Stored before it is filled, as annotations can form a cycle.
      for (AnnotationMirror annotation : element.getAnnotationMirrors()) {
        String name = Names.of(annotation.getAnnotationType());
        all.put(name, annotation);
        if (isSafeToLoad(name, element)) {
          declaredOn(annotation.getAnnotationType().asElement()).forEach(all::putIfAbsent);
        }
      }
    }
    return all;
  }

  /**
   * Loading an annotation makes javac warn if it refers to an absent library, as many do to JSR 305.
   * An annotation that is written in the source is loaded already.
   */
  private boolean isSafeToLoad(String annotation, Element annotated) {
    return program.isBeingCompiled(annotated)
        || annotation.startsWith("org.junit.")
        || (annotation.startsWith("org.springframework.")
            && !annotation.startsWith("org.springframework.lang."));
  }
}
