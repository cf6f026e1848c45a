package dev.loopbridge.lint;

import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.util.TreePath;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Rule 9: a {@code CompletionStage} that a coroutine starts, and that nothing waits for. */
final class DroppedStage implements Rule {
  private static final Fault DROPPED =
      Fault.likely("Nothing waits for the %2$s that %1$s returns, so its failure is lost. %3$s");
  private static final Fault ONLY_STARTED = Fault.likely(
      "This lambda only starts the %2$s that %1$s returns, so %4$s does not wait for it. %3$s");

  private static final Set<String> JDK_STAGES =
      Set.of("java.util.concurrent.CompletionStage", "java.util.concurrent.CompletableFuture");

  // spotless:off
  private static final Set<String> ALREADY_DONE = Set.of(
      "completedFuture", "completedStage", "failedFuture", "failedStage");

  private static final Set<String> COMPOSERS = Set.of("thenCompose", "thenComposeAsync");

  private static final Set<String> FAILURE_HANDLERS = Set.of(
      "exceptionally", "exceptionallyAsync", "exceptionallyCompose", "exceptionallyComposeAsync",
      "handle", "handleAsync", "whenComplete", "whenCompleteAsync");
  // spotless:on

  private final Program program;

  DroppedStage(Program program) {
    this.program = program;
  }

  @Override
  public void check(Outline outline, Findings findings) {
    for (Call call : outline.calls) {
      if (mayStartStage(call)) {
        Fault fault = faultOf(call);
        if (fault != null && !call.mayIgnoreResult(program)) {
          report(call, fault, findings);
        }
      }
    }
  }

  /** A stage's own methods only add to work that runs already, except for those that compose. */
  private boolean mayStartStage(Call call) {
    Method method = call.method();
    return call.madeType(program) instanceof DeclaredType
        && !ALREADY_DONE.contains(method.name())
        && (!isLink(method) || COMPOSERS.contains(method.name()));
  }

  private @Nullable Fault faultOf(Call start) {
    TreePath end = start.path();
    boolean handled = false;
    for (TreePath next = Syntax.callOn(end); next != null; next = Syntax.callOn(end)) {
      Method method = program.method(next);
      if (method == null || !isLink(method) || COMPOSERS.contains(method.name())) {
        return null; // Either this call uses the stage, or it starts the next and is checked too.
      }
      handled |= FAILURE_HANDLERS.contains(method.name());
      end = next;
    }
    if (fateOf(end, Names.of(start.madeType(program))) == Fate.KEPT) {
      return null;
    }
    if (!handled) {
      return DROPPED;
    }
    // A handler shows that the stage is meant to run on, but then a limit around it does nothing.
    return isAllOf(start.body(), end) && start.isInIdleBlock(program) ? ONLY_STARTED : null;
  }

  private Fate fateOf(TreePath chain, String madeType) {
    FateFinder finder = new FateFinder(
        program, type -> Names.of(type).equals(madeType) || JDK_STAGES.contains(Names.of(type)));
    return finder.of(chain);
  }

  /** Returns whether {@code chain} is the result of {@code lambda}, or its only statement. */
  private static boolean isAllOf(Body lambda, TreePath chain) {
    TreePath function = Syntax.functionReturning(chain);
    if (Syntax.parent(chain) instanceof ExpressionStatementTree) {
      TreePath block = chain.getParentPath().getParentPath();
      function = Syntax.statements(block.getLeaf()).size() == 1 ? block.getParentPath() : null;
    }
    return function != null && function.getLeaf().equals(lambda.path.getLeaf());
  }

  /** Returns whether {@code method} makes one stage from another, as {@code thenApply} does. */
  private boolean isLink(Method method) {
    return !method.element().getModifiers().contains(Modifier.STATIC)
        && method.element().getEnclosingElement() instanceof TypeElement owner
        && isStage(owner.asType())
        && isStage(method.element().getReturnType());
  }

  private boolean isStage(@Nullable TypeMirror type) {
    return program.isA(type, JDK_STAGES);
  }

  private void report(Call call, Fault fault, Findings findings) {
    Body body = call.body();
    Fact checked = body.place == Place.THREAD ? Fact.established() : body.behaviour.inCoroutine();
    TypeMirror made = call.madeType(program);
    Fact found = new Fact();
    // Asked last: it loads the supertypes, and javac may warn of what their annotations lack.
    checked.then(() -> {
      if (isStage(made)) {
        found.establish();
      }
    });
    Object taker = body.taker == null ? "" : body.taker;
    findings.reportIf(
        found, call.path(), fault, call.method(), Names.simple(Names.of(made)), fix(call), taker);
  }

  private static String fix(Call call) {
    if (call.body().place == Place.THREAD) {
      return "Pass it to await(...) outside toThread(...), or wait for it here.";
    }
    return Syntax.isFunction(call.path().getLeaf())
        ? "Write a lambda that passes it to await(...)."
        : "Pass it to await(...).";
  }
}
