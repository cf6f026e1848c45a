package dev.loopbridge.lint;

import com.sun.source.tree.TryTree;
import com.sun.source.util.TreePath;

/** Finds a suspending call in {@code finally} that a cancel can skip or cut short. */
final class UnprotectedCleanUp implements Rule {
  private static final Fault UNPROTECTED = Fault.likely(
      "%s suspends in a finally block, where a cancel or timeout can skip it or cut it short."
          + " Wrap the clean-up in uncancellable(() -> ...).");

  @Override
  public void check(Outline outline, Findings findings) {
    for (Body body : outline.withFinally) {
      for (Suspension call : body.suspensions) {
        if (body.canBeCancelled() && isInFinally(body, call.path())) {
          findings.reportIf(
              call.behaviour().throwsCancel(), call.path(), UNPROTECTED, call.subject());
        }
      }
    }
  }

  private static boolean isInFinally(Body body, TreePath call) {
    for (TreePath step : body.outwardFrom(call)) {
      if (Syntax.parent(step) instanceof TryTree attempt
          && step.getLeaf().equals(attempt.getFinallyBlock())) {
        return true;
      }
    }
    return false;
  }
}
