package dev.loopbridge.lint;

import com.sun.source.tree.CatchTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.util.TreePath;
import java.util.Collections;
import java.util.Set;
import javax.lang.model.element.Element;

/** Finds a {@code catch} that takes a task's cancel, and does not throw it again. */
final class SwallowedCancel implements Rule {
  private static final Fault CATCHES_SUPERTYPE = Fault.likely(
      "This catch also takes the CancelledError of a suspending call, and does not always throw it"
          + " again, so a cancel or timeout can be lost. Catch Exception instead, or put"
          + " catch (CancelledError e) { throw e; } before it.");
  private static final Fault CATCHES_CANCEL = Fault.likely(
      "This catch does not always throw the CancelledError again, so a cancel or timeout of this"
          + " task can be lost. Throw it again. To wait for a task that you cancelled, write"
          + " await(gatherSettled(task)).");

  /** The types that a cancel is an instance of. */
  static final Set<String> CANCEL_TYPES =
      Set.of(Library.CANCELLED_ERROR, "java.lang.Error", "java.lang.Throwable");

  private final Program program;

  SwallowedCancel(Program program) {
    this.program = program;
  }

  @Override
  public void check(Outline outline, Findings findings) {
    for (TreePath attempt : outline.tries) {
      for (CatchTree clause : ((TryTree) attempt.getLeaf()).getCatches()) {
        TreePath path = new TreePath(attempt, clause);
        Set<String> caught = program.caughtBy(path);
        if (!Collections.disjoint(caught, CANCEL_TYPES)) {
          check(
              path,
              caught.contains(Library.CANCELLED_ERROR) ? CATCHES_CANCEL : CATCHES_SUPERTYPE,
              outline,
              findings);
          break; // No later clause can see the cancel.
        }
      }
    }
  }

  private void check(TreePath path, Fault fault, Outline outline, Findings findings) {
    Body body = outline.bodyAt(path);
    if (body.suspensions.isEmpty() || !body.canBeCancelled()) {
      return;
    }
    CatchTree clause = (CatchTree) path.getLeaf();
    TreePath parameter = new TreePath(path, clause.getParameter());
    Element caught = program.element(parameter);
    if (caught == null
        || new RethrowAnalysis(program, outline, caught)
            .alwaysRethrows(new TreePath(path, clause.getBlock()))) {
      return;
    }
    TryTree attempt = (TryTree) Syntax.parent(path);
    Fact throwsCancel = body.throwsCancelIn(attempt.getBlock());
    for (Tree resource : attempt.getResources()) {
      body.throwsCancelIn(resource).implies(throwsCancel);
    }
    findings.reportIf(throwsCancel, parameter, fault);
  }
}
