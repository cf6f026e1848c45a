package dev.loopbridge.lint;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.tools.Diagnostic;

/** Holds each finding until its condition is known to be true, and then gives it to javac. */
final class Findings {
  private static final Set<String> SUPPRESS_WARNINGS = Set.of("java.lang.SuppressWarnings");

  private final Program program;
  private final List<Finding> confirmed = new ArrayList<>();
  private final Fact never = new Fact();

  Findings(Program program) {
    this.program = program;
  }

  /** Reports {@code fault} at {@code path} if {@code condition} holds, now or later. */
  void reportIf(Fact condition, TreePath path, Fault fault, Object... names) {
    reportIfUnless(condition, never, path, fault, names);
  }

  /** As {@link #reportIf}, but prints nothing if {@code superseded} holds by then. */
  void reportIfUnless(
      Fact condition, Fact superseded, TreePath path, Fault fault, Object... names) {
    if (!isSuppressed(path)) {
      CompilationUnitTree file = path.getCompilationUnit();
      long position = program.trees.getSourcePositions().getStartPosition(file, path.getLeaf());
      Finding finding =
          new Finding(file, path.getLeaf(), position, superseded, fault, List.of(names));
      condition.whenEstablished(() -> confirmed.add(finding));
    }
  }

  /** Prints the findings that were confirmed since the last call, in source order. */
  void print() {
    if (confirmed.isEmpty()) {
      return;
    }
    confirmed.removeIf(finding -> finding.superseded().holds());
    confirmed.sort(Comparator.comparing(Finding::fileName).thenComparingLong(Finding::position));
    for (Finding finding : confirmed) {
      Fault fault = finding.fault();
      String message = fault.template().formatted(finding.names().toArray());
      print(fault.kind(), message, finding.tree(), finding.file());
    }
    confirmed.clear();
  }

  /** Prints only a note: the plugin's own failure must not fail a build under {@code -Werror}. */
  void noteCheckFailed(TreePath type, Throwable failure) {
    String message = "This class was not fully checked, as the check failed with " + failure
        + ". It compiles as usual. Please report this to Loopbridge.";
    print(Diagnostic.Kind.NOTE, message, type.getLeaf(), type.getCompilationUnit());
  }

  private void print(Diagnostic.Kind kind, String message, Tree tree, CompilationUnitTree file) {
    program.trees.printMessage(kind, "[loopbridge] " + message, tree, file);
  }

  private boolean isSuppressed(TreePath path) {
    for (TreePath step = path; step != null; step = step.getParentPath()) {
      Tree tree = step.getLeaf();
      if (tree instanceof VariableTree || tree instanceof MethodTree || tree instanceof ClassTree) {
        Element declared = program.element(step);
        if (declared != null && suppresses(declared)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean suppresses(Element element) {
    AnnotationMirror annotation = Annotations.find(element, SUPPRESS_WARNINGS);
    return annotation != null
        && Annotations.attribute(annotation, "value") instanceof List<?> keys
        && keys.stream().anyMatch(key -> "loopbridge".equals(((AnnotationValue) key).getValue()));
  }

  private record Finding(
      CompilationUnitTree file,
      Tree tree,
      long position,
      Fact superseded,
      Fault fault,
      List<Object> names) {
    String fileName() {
      return file.getSourceFile().getName();
    }
  }
}
