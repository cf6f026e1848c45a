package dev.loopbridge.lint;

import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;

/** What rules look at in one top-level class, in source order. {@link OutlineScanner} fills it. */
final class Outline {
  final Map<Tree, Body> bodies = new LinkedHashMap<>();
  final Map<ExecutableElement, Body> methods = new LinkedHashMap<>();
  final List<Call> calls = new ArrayList<>();
  final List<TreePath> tries = new ArrayList<>();
  final Assignments assignments;

  // These sets let the rules for finally and synchronized skip most bodies.
  final Set<Body> withFinally = new LinkedHashSet<>();
  final Set<Body> withSynchronized = new LinkedHashSet<>();

  Outline(Assignments assignments) {
    this.assignments = assignments;
  }

  /** Returns the innermost body that is, or is around, {@code path}. */
  Body bodyAt(TreePath path) {
    for (Tree tree : path) {
      Body body = bodies.get(tree);
      if (body != null) {
        return body;
      }
    }
    throw new IllegalArgumentException("The tree is outside the outlined class.");
  }
}
