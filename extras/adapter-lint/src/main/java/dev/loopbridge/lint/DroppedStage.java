package dev.loopbridge.lint;

import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.util.TreePath;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Finds a {@code CompletionStage} that a coroutine starts, and that nothing waits for. */
final class DroppedStage implements Rule {
  private static final Fault DROPPED =
      Fault.likely("Nothing waits for the %2$s that %1$s returns, so its failure is lost. %3$s");
  private static final Fault ONLY_STARTED = Fault.likely(
      "This lambda only starts the %2$s that %1$s returns, so %4$s does not wait for it. %3$s");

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

  /** Of a stage's own methods, only {@code thenCompose} can start new work. */
  private boolean mayStartStage(Call call) {
    Method method = call.method();
    return call.createdType(program) instanceof DeclaredType
        && !ALREADY_DONE.contains(method.name())
        && (!derivesStage(method) || COMPOSERS.contains(method.name()));
  }

  private @Nullable Fault faultOf(Call start) {
    TreePath end = start.path();
    boolean handled = false;
    for (TreePath next = Syntax.callOn(end); next != null; next = Syntax.callOn(end)) {
      Method method = program.method(next);
      if (method == null || !derivesStage(method) || COMPOSERS.contains(method.name())) {
        return null; // The call uses the stage, or starts a new stage that is checked by itself.
      }
      handled |= FAILURE_HANDLERS.contains(method.name());
      end = next;
    }
    if (usageOf(end, Names.of(start.createdType(program))) == Usage.USED) {
      return null;
    }
    if (!handled) {
      return DROPPED;
    }
    // A stage with a failure handler is meant to run on, which defeats a timeout around it.
    return isWholeLambda(start.body(), end) && start.isInBlockThatNeverSuspends(program)
        ? ONLY_STARTED
        : null;
  }

  private Usage usageOf(TreePath chain, String createdType) {
    UsageFinder finder = new UsageFinder(
        program,
        type -> Names.of(type).equals(createdType) || Reactive.JDK_STAGES.contains(Names.of(type)));
    return finder.of(chain);
  }

  /** Returns whether {@code chain} is the result of {@code lambda}, or its only statement. */
  private static boolean isWholeLambda(Body lambda, TreePath chain) {
    TreePath function = Syntax.functionReturning(chain);
    if (Syntax.parent(chain) instanceof ExpressionStatementTree) {
      TreePath block = chain.getParentPath().getParentPath();
      function = Syntax.statements(block.getLeaf()).size() == 1 ? block.getParentPath() : null;
    }
    return function != null && function.getLeaf().equals(lambda.path.getLeaf());
  }

  /** Returns whether {@code method} makes one stage from another, as {@code thenApply} does. */
  private boolean derivesStage(Method method) {
    return !method.element().getModifiers().contains(Modifier.STATIC)
        && method.element().getEnclosingElement() instanceof TypeElement owner
        && isStage(owner.asType())
        && isStage(method.element().getReturnType());
  }

  private boolean isStage(@Nullable TypeMirror type) {
    return program.isA(type, Reactive.JDK_STAGES);
  }

  private void report(Call call, Fault fault, Findings findings) {
    Body body = call.body();
    Fact checked = body.place == Place.THREAD ? Fact.established() : body.behaviour.inCoroutine();
    TypeMirror made = call.createdType(program);
    Fact found = new Fact();
    // isStage runs last: it loads supertypes, and javac warns if their annotations are missing.
    checked.whenEstablished(() -> {
      if (isStage(made)) {
        found.establish();
      }
    });
    findings.reportIf(
        found,
        call.path(),
        fault,
        call.method(),
        Names.simple(Names.of(made)),
        fix(call),
        body.passedToName());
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
