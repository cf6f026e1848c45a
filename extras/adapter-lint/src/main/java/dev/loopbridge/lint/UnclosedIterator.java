package dev.loopbridge.lint;

import com.sun.source.tree.BreakTree;
import com.sun.source.tree.CatchTree;
import com.sun.source.tree.ContinueTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Name;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Finds a loop that leaves its iterator open, in a task that does not end there. */
final class UnclosedIterator implements Rule {
  private static final Fault LEFT_OPEN = Fault.likely(
      "The loop over %s can be left early while the task goes on, and its source then stays active"
          + " until the task ends. Open the iterator in a try-with-resources statement.");

  private final Program program;

  UnclosedIterator(Program program) {
    this.program = program;
  }

  @Override
  public void check(Outline outline, Findings findings) {
    for (Call call : outline.calls) {
      TreePath loop = Library.opensIterator(call.method()) ? onlyReadingLoop(call) : null;
      if (loop != null) {
        RemainingCode remaining = new RemainingCode(program, outline);
        for (TreePath part : Syntax.find(loop, UnclosedIterator::mayLeaveLoop)) {
          if (outline.bodyAt(part).equals(call.body())
              && !Syntax.isInside(part, call.path().getLeaf())) {
            addExit(part, loop, call.body(), remaining);
          }
        }
        findings.reportIf(remaining.suspends, call.path(), LEFT_OPEN, call.method());
      }
    }
  }

  /** Returns the loop that reads the iterator, if nothing else can read or close it. */
  private @Nullable TreePath onlyReadingLoop(Call opening) {
    TreePath user = Syntax.widen(opening.path()).getParentPath();
    if (user.getLeaf() instanceof EnhancedForLoopTree) {
      return user;
    }
    Element variable = user.getLeaf() instanceof VariableTree ? program.element(user) : null;
    if (variable == null || variable.getKind() != ElementKind.LOCAL_VARIABLE) {
      return null;
    }
    List<TreePath> uses =
        Syntax.find(user.getParentPath(), IdentifierTree.class::isInstance).stream()
            .filter(name -> variable.equals(program.element(name)))
            .toList();
    TreePath loop = uses.isEmpty() ? null : Syntax.enclosing(uses.get(0), Syntax::isLoop);
    if (loop == null || !uses.stream().allMatch(use -> isReadIn(loop, use))) {
      return null;
    }
    // If the iterator is declared before an outer loop, that loop goes on to read the rest.
    TreePath around = Syntax.enclosing(loop.getParentPath(), Syntax::isLoop);
    boolean ownsVariable = Syntax.parent(user).equals(loop.getLeaf());
    return (ownsVariable || !Syntax.isInside(user, loop.getLeaf()))
            && (around == null || Syntax.isInside(user, around.getLeaf()))
        ? loop
        : null;
  }

  private boolean isReadIn(TreePath loop, TreePath use) {
    Method method = program.method(Syntax.callOn(use));
    return Syntax.isInside(use, loop.getLeaf())
        && (Syntax.parent(use).equals(loop.getLeaf())
            || (method != null && Library.readsSequence(method)));
  }

  private static boolean mayLeaveLoop(Tree tree) {
    return Syntax.isJump(tree) || tree instanceof MethodInvocationTree;
  }

  /** Adds to {@code remaining} the code that runs next, if {@code part} leaves the loop. */
  private void addExit(TreePath part, TreePath loop, Body body, RemainingCode remaining) {
    if (part.getLeaf() instanceof ThrowTree || part.getLeaf() instanceof MethodInvocationTree) {
      addExceptions(part, loop, body, remaining);
    } else {
      addJump(part, loop, remaining);
    }
  }

  private void addJump(TreePath jump, TreePath loop, RemainingCode remaining) {
    TreePath target = target(jump);
    if (target == null || !Syntax.isInside(loop, target.getLeaf())) {
      return;
    }
    if (!(jump.getLeaf() instanceof ContinueTree)) {
      remaining.addAfter(target);
    } else if (!Syntax.parent(loop).equals(target.getLeaf())) {
      remaining.addFrom(target);
    }
  }

  private void addExceptions(TreePath source, TreePath loop, Body body, RemainingCode remaining) {
    for (TypeMirror thrown : program.thrownBy(source)) {
      TreePath clause = catchClauseFor(source, thrown, body);
      if (clause != null && !Syntax.isInside(clause, loop.getLeaf())) {
        remaining.addFrom(new TreePath(clause, ((CatchTree) clause.getLeaf()).getBlock()));
      }
    }
  }

  /** Returns the function or statement that {@code jump} ends, or the label that it repeats. */
  private static @Nullable TreePath target(TreePath jump) {
    Tree tree = jump.getLeaf();
    if (tree instanceof ReturnTree) {
      return Syntax.returnedFrom(jump);
    } else if (tree instanceof BreakTree exit) {
      return exit.getLabel() != null
          ? labelled(jump, exit.getLabel())
          : Syntax.enclosing(jump, outer -> Syntax.isLoop(outer) || outer instanceof SwitchTree);
    } else if (tree instanceof ContinueTree exit) {
      return exit.getLabel() != null ? labelled(jump, exit.getLabel()) : null;
    }
    return Syntax.enclosing(jump, SwitchExpressionTree.class::isInstance);
  }

  private static @Nullable TreePath labelled(TreePath jump, Name label) {
    return Syntax.enclosing(
        jump,
        tree -> tree instanceof LabeledStatementTree named && named.getLabel().equals(label));
  }

  private @Nullable TreePath catchClauseFor(TreePath source, TypeMirror thrown, Body body) {
    for (TreePath clause : body.catchClausesAround(source)) {
      if (program.isA(thrown, program.caughtBy(clause))) {
        return clause;
      }
    }
    return null;
  }
}
