package dev.loopbridge.lint;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.YieldTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Helpers that look only at the shape of the code, and need no types. */
final class Syntax {
  private Syntax() {}

  static Tree parent(TreePath path) {
    return path.getParentPath().getLeaf();
  }

  static boolean isInside(TreePath path, @Nullable Tree ancestor) {
    return enclosing(path, tree -> tree.equals(ancestor)) != null;
  }

  /** Returns the innermost tree that matches, of {@code path} and those around it. */
  static @Nullable TreePath enclosing(TreePath path, Predicate<Tree> test) {
    TreePath step = path;
    while (step != null && !test.test(step.getLeaf())) {
      step = step.getParentPath();
    }
    return step;
  }

  /** Returns the method or lambda that the {@code return} at {@code path} leaves. */
  static @Nullable TreePath returnedFrom(TreePath path) {
    return enclosing(path, tree -> tree instanceof MethodTree || isFunction(tree));
  }

  /** Returns the lambda or method reference whose result is the value of {@code call}. */
  static @Nullable TreePath functionReturning(TreePath call) {
    if (call.getLeaf() instanceof MemberReferenceTree) {
      return call;
    }
    TreePath user = widen(call).getParentPath();
    TreePath function = user.getLeaf() instanceof ReturnTree ? returnedFrom(user) : user;
    return function != null && function.getLeaf() instanceof LambdaExpressionTree ? function : null;
  }

  /** Returns the trees in {@code root} that match, but none from a class declared in it. */
  static List<TreePath> find(TreePath root, Predicate<Tree> test) {
    List<TreePath> found = new ArrayList<>();
    if (test.test(root.getLeaf())) {
      found.add(root);
    }
    new TreePathScanner<@Nullable Void, @Nullable Void>() {
      @Override
      public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
        if (tree == null || tree instanceof ClassTree) {
          return null;
        }
        if (test.test(tree)) {
          found.add(new TreePath(getCurrentPath(), tree));
        }
        return super.scan(tree, null);
      }
    }.scan(root, null);
    return found;
  }

  static boolean isFunction(Tree tree) {
    return tree instanceof LambdaExpressionTree || tree instanceof MemberReferenceTree;
  }

  static boolean isLoop(Tree tree) {
    return switch (tree.getKind()) {
      case DO_WHILE_LOOP, ENHANCED_FOR_LOOP, FOR_LOOP, WHILE_LOOP -> true;
      default -> false;
    };
  }

  static boolean isJump(Tree tree) {
    return switch (tree.getKind()) {
      case BREAK, CONTINUE, RETURN, THROW, YIELD -> true;
      default -> false;
    };
  }

  static boolean isCall(Tree tree) {
    return switch (tree.getKind()) {
      case MEMBER_REFERENCE, METHOD_INVOCATION, NEW_CLASS -> true;
      default -> false;
    };
  }

  /** Returns the statements of a block or a case, and none for any other tree. */
  static List<? extends StatementTree> statements(Tree tree) {
    if (tree instanceof BlockTree block) {
      return block.getStatements();
    }
    return tree instanceof CaseTree group && group.getStatements() != null
        ? group.getStatements()
        : List.of();
  }

  /** Returns the expression under any parentheses and casts. */
  static TreePath unwrap(TreePath path) {
    if (path.getLeaf() instanceof ParenthesizedTree group) {
      return unwrap(new TreePath(path, group.getExpression()));
    }
    return path.getLeaf() instanceof TypeCastTree cast
        ? unwrap(new TreePath(path, cast.getExpression()))
        : path;
  }

  /** Returns the largest expression whose value may be that of {@code path}. */
  static TreePath widen(TreePath path) {
    Tree parent = parent(path);
    if (parent instanceof ParenthesizedTree
        || parent instanceof TypeCastTree
        || (parent instanceof ConditionalExpressionTree choice
            && !choice.getCondition().equals(path.getLeaf()))) {
      return widen(path.getParentPath());
    }
    if (parent instanceof YieldTree || parent instanceof CaseTree) {
      TreePath choice = enclosing(path.getParentPath(), SwitchExpressionTree.class::isInstance);
      return choice == null ? path : widen(choice);
    }
    return path;
  }

  /** Returns the call that has {@code path} as an argument. */
  static @Nullable TreePath callTaking(TreePath path) {
    TreePath argument = widen(path);
    return parent(argument) instanceof MethodInvocationTree call
            && call.getArguments().contains(argument.getLeaf())
        ? argument.getParentPath()
        : null;
  }

  /** Returns the call that has {@code path} before its dot. */
  static @Nullable TreePath callOn(TreePath path) {
    TreePath select = widen(path).getParentPath();
    return select.getLeaf() instanceof MemberSelectTree
            && parent(select) instanceof MethodInvocationTree call
            && call.getMethodSelect().equals(select.getLeaf())
        ? select.getParentPath()
        : null;
  }

  /** Returns the expression before the dot of a call, or the colons of a method reference. */
  static @Nullable TreePath receiver(TreePath call) {
    Tree tree = call.getLeaf();
    if (tree instanceof MethodInvocationTree invocation
        && invocation.getMethodSelect() instanceof MemberSelectTree select) {
      return unwrap(new TreePath(new TreePath(call, select), select.getExpression()));
    }
    return tree instanceof MemberReferenceTree reference
        ? unwrap(new TreePath(call, reference.getQualifierExpression()))
        : null;
  }

  /** Returns the position of {@code argument} in the call that takes it. */
  static int argumentIndex(TreePath argument) {
    TreePath whole = widen(argument);
    return arguments(whole.getParentPath()).indexOf(whole.getLeaf());
  }

  static List<TreePath> argumentPaths(TreePath call) {
    return arguments(call).stream()
        .map(argument -> new TreePath(call, argument))
        .toList();
  }

  static List<? extends Tree> arguments(TreePath call) {
    return call.getLeaf() instanceof MethodInvocationTree invocation
        ? invocation.getArguments()
        : List.of();
  }
}
