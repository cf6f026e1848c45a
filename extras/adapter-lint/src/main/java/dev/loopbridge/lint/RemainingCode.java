package dev.loopbridge.lint;

import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.util.TreePath;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/** The code that a task may still run after it leaves a loop, including the code of its callers. */
final class RemainingCode {
  /** Holds if any of that code suspends. Otherwise the task is about to end. */
  final Fact suspends = new Fact();

  private final Program program;
  private final Outline outline;
  private final Set<Body> callersAdded = new HashSet<>();

  RemainingCode(Program program, Outline outline) {
    this.program = program;
    this.outline = outline;
  }

  /** Adds {@code statement}, and what follows it. */
  void addFrom(TreePath statement) {
    add(outline.bodyAt(statement), statement.getLeaf());
    List<? extends StatementTree> parts = Syntax.statements(statement.getLeaf());
    addAfter(parts.isEmpty() ? statement : new TreePath(statement, parts.get(parts.size() - 1)));
  }

  void addAfter(TreePath point) {
    Body body = outline.bodyAt(point);
    boolean leaving = false;
    for (TreePath step : body.outwardFrom(point)) {
      Tree parent = Syntax.parent(step);
      leaving |= leavesBody(step.getLeaf());
      if (parent instanceof TryTree attempt && !step.getLeaf().equals(attempt.getFinallyBlock())) {
        add(body, attempt.getFinallyBlock());
      } else if (!leaving && Syntax.isLoop(parent)) {
        add(body, parent);
      }
      List<? extends StatementTree> block = Syntax.statements(parent);
      for (int i = block.indexOf(step.getLeaf()) + 1; !leaving && i < block.size(); i++) {
        add(body, block.get(i));
        leaving = leavesBody(block.get(i));
      }
    }
    for (Suspension call : body.suspensions) {
      // A call around the point, as in await(point), runs after the point.
      if (Syntax.isInside(point.getParentPath(), call.path().getLeaf())) {
        call.behaviour().suspends().implies(suspends);
      }
    }
    if (callersAdded.add(body)) {
      addCallersOf(body);
    }
  }

  private void addCallersOf(Body body) {
    Method method = body.path.getLeaf() instanceof MethodTree ? program.method(body.path) : null;
    if (body.place == Place.COROUTINE) {
      TreePath call = Syntax.callTaking(body.path);
      if (Library.is(body.passedTo, "forEach")) {
        suspends.establish();
      } else if (call != null
          && body.passedTo != null
          && Library.runsLambdaInCallersTask(body.passedTo)) {
        addAfter(call);
      }
    } else if (method != null && method.element().getModifiers().contains(Modifier.PRIVATE)) {
      for (Call call : outline.calls) {
        if (call.method().element().equals(method.element())) {
          addAfter(call.path());
        }
      }
    } else if (method != null) {
      suspends.establish(); // The method is not private, so an unseen caller may suspend.
    }
  }

  private void add(Body body, @Nullable Tree code) {
    for (Suspension call : body.suspensions) {
      if (Syntax.isInside(call.path(), code)) {
        call.behaviour().suspends().implies(suspends);
      }
    }
  }

  private static boolean leavesBody(Tree statement) {
    return statement instanceof ReturnTree || statement instanceof ThrowTree;
  }
}
