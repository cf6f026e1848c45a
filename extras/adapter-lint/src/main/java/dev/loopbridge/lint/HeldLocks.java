package dev.loopbridge.lint;

import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.util.TreePath;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the JDK lock that a body holds at a given point. Locks are compared by source text. */
final class HeldLocks {
  private record LockCall(TreePath path, String method, String lock) {}

  private final Body body;
  private final List<LockCall> lockCalls = new ArrayList<>();

  HeldLocks(Body body) {
    this.body = body;
  }

  void add(Call call, TreePath lock) {
    String expression = lock.getLeaf().toString().replaceFirst("^this\\.", "");
    lockCalls.add(new LockCall(call.path(), call.method().name(), expression));
  }

  /** Returns a lock that is taken before {@code point} and not released again, or null. */
  @Nullable
  String heldAt(TreePath point) {
    Set<String> released = new HashSet<>();
    for (TreePath step : body.outwardFrom(point)) {
      Tree parent = Syntax.parent(step);
      List<? extends StatementTree> statements = Syntax.statements(parent);
      for (int i = statements.indexOf(step.getLeaf()) - 1; i >= 0; i--) {
        for (LockCall lockCall : lockCalls) {
          if (isTakenBy(lockCall, statements.get(i)) && !released.contains(lockCall.lock())) {
            return lockCall.lock();
          } else if (isReleasedAfter(lockCall, statements.get(i))) {
            released.add(lockCall.lock());
          }
        }
      }
      for (LockCall lockCall : lockCalls) {
        if (showsLockIsHeld(lockCall, parent, step.getLeaf())
            && !released.contains(lockCall.lock())) {
          return lockCall.lock();
        }
      }
    }
    return null;
  }

  private static boolean isTakenBy(LockCall lockCall, StatementTree statement) {
    return lockCall.method().startsWith("lock")
        && statement instanceof ExpressionStatementTree
        && Syntax.parent(lockCall.path()).equals(statement);
  }

  /** Ignores an unlock in a branch that ends in a jump, since that branch skips the code below. */
  private static boolean isReleasedAfter(LockCall lockCall, StatementTree statement) {
    if (!lockCall.method().equals("unlock") || !Syntax.isInside(lockCall.path(), statement)) {
      return false;
    }
    TreePath block = lockCall.path().getParentPath().getParentPath();
    List<? extends StatementTree> branch = Syntax.statements(block.getLeaf());
    return !(Syntax.parent(block).equals(statement)
        && statement instanceof IfTree
        && Syntax.isJump(branch.get(branch.size() - 1)));
  }

  /** Matches {@code if (lock.tryLock()) part}, and {@code try part finally lock.unlock()}. */
  private boolean showsLockIsHeld(LockCall lockCall, Tree statement, Tree part) {
    if (statement instanceof IfTree choice) {
      return lockCall.method().equals("tryLock")
          && choice.getThenStatement().equals(part)
          && Syntax.widen(lockCall.path()).getLeaf().equals(choice.getCondition());
    }
    return statement instanceof TryTree attempt
        && lockCall.method().equals("unlock")
        && attempt.getBlock().equals(part)
        && Syntax.parent(lockCall.path().getParentPath()).equals(attempt.getFinallyBlock())
        && !isTakenInside(lockCall.lock(), attempt);
  }

  private boolean isTakenInside(String lock, TryTree attempt) {
    return lockCalls.stream()
        .anyMatch(lockCall -> lockCall.lock().equals(lock)
            && !lockCall.method().equals("unlock")
            && Syntax.isInside(lockCall.path(), attempt));
  }
}
