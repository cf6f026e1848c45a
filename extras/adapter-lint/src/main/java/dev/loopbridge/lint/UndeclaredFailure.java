package dev.loopbridge.lint;

import com.sun.source.tree.CatchTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import javax.lang.model.element.Element;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;

/**
 * Finds a plain transactional method that can throw a checked exception and declares none.
 * An iterator throws its source's failure undeclared, and the transaction throws the failure of a
 * task that nobody awaited.
 */
final class UndeclaredFailure implements Rule {
  private static final Fault WRAPPED = Fault.likely(
      "%s is @Transactional and declares no checked exception, but an iterator that it reads or a"
          + " task that it starts can fail with one. Spring's proxy would wrap that failure in an"
          + " UndeclaredThrowableException. Add throws Exception.");

  private static final Set<String> UNCHECKED =
      Set.of("java.lang.Error", "java.lang.RuntimeException");

  private final Program program;
  private final UsageFinder futures;

  UndeclaredFailure(Program program) {
    this.program = program;
    this.futures = new UsageFinder(program, type -> false);
  }

  @Override
  public void check(Outline outline, Findings findings) {
    for (Body body : outline.bodies.values()) {
      linkCallees(body);
      if (body.passedTo != null && Library.runsLambdaInCallersTask(body.passedTo)) {
        Body caller = outline.bodyAt(body.path.getParentPath());
        body.behaviour.leavesFailingTask().implies(caller.behaviour.leavesFailingTask());
      }
    }
    for (Call call : outline.calls) {
      if (Library.startsOwnedWork(call.method()) && isNeverAwaited(call.path())) {
        canFail(call, outline).implies(call.body().behaviour.leavesFailingTask());
      }
    }
    outline.methods.forEach((element, body) -> {
      Method method = program.method(element);
      if (program.spring.isPlainTransactional(method)
          && element.getThrownTypes().stream().noneMatch(this::isChecked)) {
        findings.reportIf(failsUndeclared(body), body.path, WRAPPED, method);
      }
    });
  }

  private void linkCallees(Body body) {
    for (Suspension call : body.suspensions) {
      // A transactional callee owns its tasks, and is reported by itself.
      if (!(call.subject() instanceof Method callee
          && program.spring.isPlainTransactional(callee))) {
        call.behaviour().leavesFailingTask().implies(body.behaviour.leavesFailingTask());
        if (!isCaught(call.path(), body, UndeclaredFailure::takesEveryException)) {
          call.behaviour().throwsUndeclared().implies(body.behaviour.throwsUndeclared());
        }
      }
    }
  }

  private static boolean takesEveryException(Set<String> caught) {
    return caught.contains("java.lang.Exception") || caught.contains("java.lang.Throwable");
  }

  private static Fact failsUndeclared(Body body) {
    Fact fails = new Fact();
    body.behaviour.throwsUndeclared().implies(fails);
    body.behaviour.leavesFailingTask().implies(fails);
    return fails;
  }

  private boolean isNeverAwaited(TreePath future) {
    TreePath user = Syntax.widen(future).getParentPath();
    if (user.getLeaf() instanceof VariableTree) {
      return program.usesOfLocal(user).stream()
          .allMatch(use -> Library.is(program.method(Syntax.callOn(use)), "cancel"));
    }
    return futures.of(future) == Usage.DROPPED;
  }

  /** Returns a fact that holds if the started work can throw a checked exception. */
  private Fact canFail(Call start, Outline outline) {
    List<TreePath> functions = Syntax.argumentPaths(start.path()).stream()
        .map(Syntax::unwrap)
        .filter(argument -> Syntax.isFunction(argument.getLeaf()))
        .toList();
    // A publisher, or a coroutine that is written elsewhere, may fail with anything.
    Fact fails = functions.isEmpty() ? Fact.established() : new Fact();
    for (TreePath function : functions) {
      Body task = outline.bodyAt(function);
      failsUndeclared(task).implies(fails);
      if (throwsChecked(task, outline)) {
        fails.establish();
      }
    }
    return fails;
  }

  private boolean throwsChecked(Body task, Outline outline) {
    for (TreePath source :
        Syntax.find(task.path, tree -> Syntax.isCall(tree) || tree instanceof ThrowTree)) {
      for (TypeMirror thrown : program.thrownBy(source)) {
        if (isChecked(thrown)
            && outline.bodyAt(source).equals(task)
            && !isCaught(source, task, caught -> program.isA(thrown, caught))) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean isChecked(TypeMirror thrown) {
    return thrown instanceof DeclaredType && !program.isA(thrown, UNCHECKED);
  }

  private boolean isCaught(TreePath source, Body body, Predicate<Set<String>> takesIt) {
    for (TreePath clause : body.catchClausesAround(source)) {
      if (takesIt.test(program.caughtBy(clause)) && !rethrows(clause)) {
        return true;
      }
    }
    return false;
  }

  private boolean rethrows(TreePath clause) {
    Element caught =
        program.element(new TreePath(clause, ((CatchTree) clause.getLeaf()).getParameter()));
    return caught != null
        && Syntax.find(clause, ThrowTree.class::isInstance).stream()
            .map(exit -> new TreePath(exit, ((ThrowTree) exit.getLeaf()).getExpression()))
            .anyMatch(thrown -> caught.equals(program.element(thrown)));
  }
}
