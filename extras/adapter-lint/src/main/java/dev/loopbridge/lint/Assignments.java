package dev.loopbridge.lint;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** The values that one top-level class assigns to each variable, anywhere and in any order. */
final class Assignments {
  private final Program program;
  private final TreePath type;

  // Null until a rule asks about a variable, which in most classes none does.
  private @Nullable Map<Element, List<TreePath>> byVariable;

  Assignments(Program program, TreePath type) {
    this.program = program;
    this.type = type;
  }

  /** Returns what {@code expression} may stand for: the values of a variable, or else itself. */
  List<TreePath> valuesOf(TreePath expression) {
    List<TreePath> values = new ArrayList<>();
    addValues(expression, values, new HashSet<>());
    return values;
  }

  private void addValues(TreePath expression, List<TreePath> values, Set<Element> seen) {
    TreePath path = Syntax.unwrap(expression);
    if (path.getLeaf() instanceof ConditionalExpressionTree choice) {
      addValues(new TreePath(path, choice.getTrueExpression()), values, seen);
      addValues(new TreePath(path, choice.getFalseExpression()), values, seen);
      return;
    }
    Element variable = program.element(path);
    List<TreePath> assigned = variable instanceof VariableElement ? index().get(variable) : null;
    if (assigned == null) {
      values.add(path);
    } else if (seen.add(variable)) {
      assigned.forEach(value -> addValues(value, values, seen));
    }
  }

  private Map<Element, List<TreePath>> index() {
    if (byVariable == null) {
      byVariable = new HashMap<>();
      new Indexer().scan(type, byVariable);
    }
    return byVariable;
  }

  private final class Indexer
      extends TreePathScanner<@Nullable Void, Map<Element, List<TreePath>>> {
    @Override
    public @Nullable Void visitVariable(VariableTree tree, Map<Element, List<TreePath>> index) {
      add(getCurrentPath(), tree.getInitializer(), index);
      return super.visitVariable(tree, index);
    }

    @Override
    public @Nullable Void visitAssignment(AssignmentTree tree, Map<Element, List<TreePath>> index) {
      add(new TreePath(getCurrentPath(), tree.getVariable()), tree.getExpression(), index);
      return super.visitAssignment(tree, index);
    }

    private void add(TreePath target, @Nullable Tree value, Map<Element, List<TreePath>> index) {
      if (value != null && program.element(target) instanceof VariableElement variable) {
        index
            .computeIfAbsent(variable, key -> new ArrayList<>())
            .add(new TreePath(getCurrentPath(), value));
      }
    }
  }
}
