package dev.loopbridge.lint;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.InstanceOfTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.VariableElement;

/**
 * Walks a {@code catch} block as if it had caught a cancel, to see whether each path throws the
 * cancel again. Code that cannot be analysed is assumed to throw it.
 */
final class RethrowAnalysis {
  private enum Outcome {
    /** Every path throws the cancel. */
    THROWS,
    /** Some path reaches the next statement, and the others throw the cancel. */
    GOES_ON,
    /** Some path leaves the block without throwing the cancel. */
    SWALLOWS
  }

  /** The value of a condition. In this order, "and" is the lesser and "or" the greater. */
  private enum Truth {
    FALSE,
    /** Does not depend on what was caught. A count of attempts is an example. */
    UNRELATED,
    /** Depends on what was caught, in a way that we cannot tell. */
    UNKNOWN,
    TRUE
  }

  private final Program program;
  private final Outline outline;

  // The walk adds to these sets. An alias holds the cancel, and a derived variable was computed
  // from it.
  private final Set<Element> aliases = new HashSet<>();
  private final Set<Element> derived = new HashSet<>();
  private final Set<Body> helpersEntered = new HashSet<>();

  RethrowAnalysis(Program program, Outline outline, Element caught) {
    this.program = program;
    this.outline = outline;
    aliases.add(caught);
  }

  boolean alwaysRethrows(TreePath block) {
    return walk(block) == Outcome.THROWS;
  }

  private Outcome walk(TreePath path) {
    Tree tree = path.getLeaf();
    if (tree instanceof BlockTree block) {
      for (StatementTree statement : block.getStatements()) {
        Outcome outcome = walk(new TreePath(path, statement));
        if (outcome != Outcome.GOES_ON) {
          return outcome;
        }
      }
      return Outcome.GOES_ON;
    } else if (tree instanceof IfTree choice) {
      return walkIf(path, choice);
    } else if (tree instanceof VariableTree variable && variable.getInitializer() != null) {
      TreePath value = new TreePath(path, variable.getInitializer());
      if (mentionsCancel(value)) {
        add(path, isCancel(value) ? aliases : derived);
      }
    }
    Syntax.find(path, BindingPatternTree.class::isInstance).forEach(this::addBinding);
    if (Syntax.find(path, any -> true).stream().anyMatch(this::passesCancelOn)) {
      return Outcome.THROWS;
    }
    return Syntax.isJump(tree) ? Outcome.SWALLOWS : Outcome.GOES_ON;
  }

  private Outcome walkIf(TreePath path, IfTree choice) {
    Truth truth = evaluate(new TreePath(path, choice.getCondition()));
    Outcome then = walk(new TreePath(path, choice.getThenStatement()));
    Outcome otherwise = choice.getElseStatement() == null
        ? Outcome.GOES_ON
        : walk(new TreePath(path, choice.getElseStatement()));
    return switch (truth) {
      case TRUE -> then;
      case FALSE -> otherwise;
      case UNKNOWN -> min(then, otherwise);
      case UNRELATED -> max(then, otherwise);
    };
  }

  private Truth evaluate(TreePath condition) {
    TreePath path = Syntax.unwrap(condition);
    Tree tree = path.getLeaf();
    if (tree instanceof InstanceOfTree test && isCancel(new TreePath(path, test.getExpression()))) {
      Syntax.find(path, BindingPatternTree.class::isInstance).forEach(this::addBinding);
      String type =
          test.getType() == null ? "" : Names.of(program.type(new TreePath(path, test.getType())));
      return SwallowedCancel.CANCEL_TYPES.contains(type) ? Truth.TRUE : Truth.FALSE;
    }
    if (tree instanceof UnaryTree not && tree.getKind() == Tree.Kind.LOGICAL_COMPLEMENT) {
      Truth operand = evaluate(new TreePath(path, not.getExpression()));
      return switch (operand) {
        case TRUE -> Truth.FALSE;
        case FALSE -> Truth.TRUE;
        case UNRELATED, UNKNOWN -> operand;
      };
    }
    boolean and = tree.getKind() == Tree.Kind.CONDITIONAL_AND;
    if (tree instanceof BinaryTree both && (and || tree.getKind() == Tree.Kind.CONDITIONAL_OR)) {
      Truth left = evaluate(new TreePath(path, both.getLeftOperand()));
      Truth right = evaluate(new TreePath(path, both.getRightOperand()));
      return and ? min(left, right) : max(left, right);
    }
    return mentionsCancel(path) ? Truth.UNKNOWN : Truth.UNRELATED;
  }

  private boolean passesCancelOn(TreePath path) {
    Tree tree = path.getLeaf();
    if (tree instanceof ThrowTree exit) {
      return mayBeCancel(Syntax.unwrap(new TreePath(path, exit.getExpression())));
    }
    if (tree instanceof AssignmentTree assignment) {
      return isCancel(new TreePath(path, assignment.getExpression()))
          && isThrownLater(new TreePath(path, assignment.getVariable()));
    }
    Method method = tree instanceof MethodInvocationTree ? program.method(path) : null;
    if (method == null) {
      return false;
    }
    if (Library.is(method, "cancel")) {
      return Library.is(program.method(Syntax.receiver(path)), "currentTask");
    }
    List<? extends Tree> arguments = Syntax.arguments(path);
    for (int i = 0; i < arguments.size(); i++) {
      if (isCancel(new TreePath(path, arguments.get(i))) && throwsArgument(method, i)) {
        return true;
      }
    }
    return false;
  }

  private boolean mayBeCancel(TreePath thrown) {
    String type = Names.of(program.type(thrown));
    if (type.equals(Library.CANCELLED_ERROR) || isCancel(thrown)) {
      return true;
    }
    if (thrown.getLeaf() instanceof IdentifierTree) {
      return SwallowedCancel.CANCEL_TYPES.contains(type) && mentionsCancel(thrown);
    }
    Method method = program.method(thrown);
    return !(thrown.getLeaf() instanceof NewClassTree)
        && (method == null || !neverThrowsCancel(method))
        && mentionsCancel(thrown);
  }

  private boolean throwsArgument(Method method, int index) {
    Body helper = outline.methods.get(method.element());
    List<? extends VariableElement> parameters = method.element().getParameters();
    if (helper != null && index < parameters.size() && helpersEntered.add(helper)) {
      aliases.add(parameters.get(index));
      MethodTree declaration = (MethodTree) helper.path.getLeaf();
      boolean certain = alwaysRethrows(new TreePath(helper.path, declaration.getBody()));
      helpersEntered.remove(helper);
      return certain;
    }
    return nameSuggestsThrow(method);
  }

  private static boolean nameSuggestsThrow(Method method) {
    String name = method.name().toLowerCase(Locale.ROOT);
    return (name.replace("throwable", "").contains("throw") || name.contains("propagate"))
        && !neverThrowsCancel(method);
  }

  /** {@code throwIfFatal} ignores a cancel, and Reactor's {@code propagate} wraps it. */
  private static boolean neverThrowsCancel(Method method) {
    return method.owner().equals("reactor.core.Exceptions")
        || (Reactive.declares(method) && method.name().equals("throwIfFatal"));
  }

  /** Matches a cancel that is kept in a variable until some clean-up is over. */
  private boolean isThrownLater(TreePath variable) {
    Element kept = program.element(variable);
    RethrowAnalysis later = kept == null ? null : new RethrowAnalysis(program, outline, kept);
    return later != null
        && Syntax.find(outline.bodyAt(variable).path, ThrowTree.class::isInstance).stream()
            .anyMatch(later::mentionsCancel);
  }

  private boolean isCancel(TreePath expression) {
    TreePath path = Syntax.unwrap(expression);
    return path.getLeaf() instanceof IdentifierTree && aliases.contains(program.element(path));
  }

  private boolean mentionsCancel(TreePath tree) {
    return Syntax.find(tree, IdentifierTree.class::isInstance).stream()
        .map(program::element)
        .anyMatch(name -> aliases.contains(name) || derived.contains(name));
  }

  private void addBinding(TreePath pattern) {
    TreePath variable =
        new TreePath(pattern, ((BindingPatternTree) pattern.getLeaf()).getVariable());
    if (SwallowedCancel.CANCEL_TYPES.contains(Names.of(program.type(variable)))) {
      add(variable, aliases);
    }
  }

  private void add(TreePath variable, Set<Element> variables) {
    Element element = program.element(variable);
    if (element != null) {
      variables.add(element);
    }
  }

  private static <E extends Enum<E>> E min(E first, E second) {
    return first.compareTo(second) <= 0 ? first : second;
  }

  private static <E extends Enum<E>> E max(E first, E second) {
    return first.compareTo(second) >= 0 ? first : second;
  }
}
