package dev.loopbridge.lint;

import javax.lang.model.element.Element;
import javax.lang.model.element.QualifiedNameable;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** The qualified names of elements and types. Anything without a name gets the empty string. */
final class Names {
  private Names() {}

  static String of(@Nullable Element element) {
    return element instanceof QualifiedNameable named ? named.getQualifiedName().toString() : "";
  }

  static String of(@Nullable TypeMirror type) {
    return of(classOf(type));
  }

  static String simple(String qualified) {
    return qualified.substring(qualified.lastIndexOf('.') + 1);
  }

  /** Avoids {@code getKind()}, which makes javac load the class and warn of missing annotations. */
  static @Nullable Element classOf(@Nullable TypeMirror type) {
    return type instanceof DeclaredType declared ? declared.asElement() : null;
  }
}
