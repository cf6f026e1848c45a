package dev.loopbridge.lint;

import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;

/** The parts of one top-level class that rules look at, in source order. Only the scanner adds. */
final class Outline {
  final Map<Tree, Body> bodies = new LinkedHashMap<>();
  final Map<Element, Body> methods = new LinkedHashMap<>();
  final List<Call> calls = new ArrayList<>();
  final List<TreePath> tries = new ArrayList<>();

  // Most bodies are in neither set, and so cost the rules for these nothing.
  final Set<Body> withFinally = new LinkedHashSet<>();
  final Set<Body> withMonitor = new LinkedHashSet<>();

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
