package dev.loopbridge.lint;

import java.util.Set;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/** Reads annotations whose classes the plugin cannot load. */
final class Annotations {
  private Annotations() {}

  /** Returns the annotation of {@code element} that has one of {@code names}, or null. */
  static @Nullable AnnotationMirror find(Element element, Set<String> names) {
    for (AnnotationMirror annotation : element.getAnnotationMirrors()) {
      if (names.contains(Names.of(annotation.getAnnotationType()))) {
        return annotation;
      }
    }
    return null;
  }

  /** As {@link #find}, but also looks in composed annotations, as Spring does. */
  static @Nullable AnnotationMirror findComposed(Element element, Set<String> names) {
    AnnotationMirror found = find(element, names);
    for (AnnotationMirror composed : element.getAnnotationMirrors()) {
      Element type = composed.getAnnotationType().asElement();
      // Many nullness annotations are built on JSR 305, and loading one without it is a warning.
      if (found == null && !type.getSimpleName().toString().contains("Null")) {
        found = find(type, names);
      }
    }
    return found;
  }

  /** Returns the value that {@code annotation} spells out for {@code name}, or null. */
  static @Nullable Object attribute(AnnotationMirror annotation, String name) {
    for (var entry : annotation.getElementValues().entrySet()) {
      if (entry.getKey().getSimpleName().contentEquals(name)) {
        return entry.getValue().getValue();
      }
    }
    return null;
  }
}
