package dev.loopbridge.lint;

import java.util.Set;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/** Reads annotations by name, since their classes are not on the plugin's own class path. */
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

  /** Returns the attribute {@code name} of {@code annotation}, or null if it has its default. */
  static @Nullable Object attribute(AnnotationMirror annotation, String name) {
    for (var entry : annotation.getElementValues().entrySet()) {
      if (entry.getKey().getSimpleName().contentEquals(name)) {
        return entry.getValue().getValue();
      }
    }
    return null;
  }
}
