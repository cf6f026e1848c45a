package dev.loopbridge.lint;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import java.util.HashMap;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.element.PackageElement;
import javax.tools.JavaFileObject;
import org.jspecify.annotations.Nullable;

/** The files that are being compiled. */
final class SourceFiles {
  // Keyed by name, since each round of annotation processing may replace the elements.
  private final Map<String, JavaFileObject> byTopLevelClass = new HashMap<>();

  void add(CompilationUnitTree file) {
    String prefix = file.getPackageName() == null ? "" : file.getPackageName() + ".";
    for (Tree declaration : file.getTypeDecls()) {
      if (declaration instanceof ClassTree type) {
        byTopLevelClass.put(prefix + type.getSimpleName(), file.getSourceFile());
      }
    }
  }

  /** Returns the file that declares {@code element}, or null if it comes from a class file. */
  @Nullable
  JavaFileObject declaring(Element element) {
    Element outer = element.getEnclosingElement();
    if (outer == null) {
      return null;
    }
    return outer instanceof PackageElement
        ? byTopLevelClass.get(Names.of(element))
        : declaring(outer);
  }
}
