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

/** Works out which JDK lock one body holds at a given point. A lock is known by its spelling. */
final class HeldLocks {
  private record Use(TreePath path, String method, String lock) {}

  private final Body body;
  private final List<Use> uses = new ArrayList<>();

  HeldLocks(Body body) {
    this.body = body;
  }

  void add(Call call, TreePath lock) {
    String spelling = lock.getLeaf().toString().replaceFirst("^this\\.", "");
    uses.add(new Use(call.path(), call.method().name(), spelling));
  }

  /** Reads the code backward from {@code point}, for a lock that has not been released since. */
  @Nullable
  String at(TreePath point) {
    Set<String> released = new HashSet<>();
    for (TreePath step : body.outwardFrom(point)) {
      Tree parent = Syntax.parent(step);
      List<? extends StatementTree> statements = Syntax.statements(parent);
      for (int i = statements.indexOf(step.getLeaf()) - 1; i >= 0; i--) {
        for (Use use : uses) {
          if (isTakenBy(use, statements.get(i)) && !released.contains(use.lock())) {
            return use.lock();
          } else if (isReleasedAfter(use, statements.get(i))) {
            released.add(use.lock());
          }
        }
      }
      for (Use use : uses) {
        if (guards(use, parent, step.getLeaf()) && !released.contains(use.lock())) {
          return use.lock();
        }
      }
    }
    return null;
  }

  private static boolean isTakenBy(Use use, StatementTree statement) {
    return use.method().startsWith("lock")
        && statement instanceof ExpressionStatementTree
        && Syntax.parent(use.path()).equals(statement);
  }

  /** An unlock does not count in a branch that then leaves, as the code below never follows it. */
  private static boolean isReleasedAfter(Use use, StatementTree statement) {
    if (!use.method().equals("unlock") || !Syntax.isInside(use.path(), statement)) {
      return false;
    }
    TreePath block = use.path().getParentPath().getParentPath();
    List<? extends StatementTree> branch = Syntax.statements(block.getLeaf());
    return !(Syntax.parent(block).equals(statement)
        && statement instanceof IfTree
        && Syntax.isJump(branch.get(branch.size() - 1)));
  }

  /** Matches {@code if (lock.tryLock()) part}, and {@code try part finally lock.unlock()}. */
  private boolean guards(Use use, Tree statement, Tree part) {
    if (statement instanceof IfTree choice) {
      return use.method().equals("tryLock")
          && choice.getThenStatement().equals(part)
          && Syntax.outer(use.path()).getLeaf().equals(choice.getCondition());
    }
    return statement instanceof TryTree attempt
        && use.method().equals("unlock")
        && attempt.getBlock().equals(part)
        && Syntax.parent(use.path().getParentPath()).equals(attempt.getFinallyBlock())
        && !isTakenInside(use.lock(), attempt);
  }

  private boolean isTakenInside(String lock, TryTree attempt) {
    return uses.stream()
        .anyMatch(use -> use.lock().equals(lock)
            && !use.method().equals("unlock")
            && Syntax.isInside(use.path(), attempt));
  }
}
