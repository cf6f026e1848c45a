package dev.loopbridge.lint;

import com.sun.source.tree.MethodTree;
import com.sun.source.util.TreePath;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/** Finds a publisher that is made, and that nothing subscribes to. */
final class DroppedPublisher implements Rule {
  private static final Fault DROPPED = Fault.certain(
      "Nothing subscribes to the %2$s that %1$s returns, so its work never runs. %3$s");
  // Only likely: unmigrated code may rely on a method that has already acted when it returns.
  private static final Fault PROBABLY_DROPPED = Fault.likely(
      "Nothing subscribes to the %2$s that %1$s returns, so its work probably never runs. %3$s");
  private static final Fault TYPE_ERASED = Fault.likely(
      "The %2$s that %1$s returns becomes a plain Object, so it is unlikely that anything"
          + " subscribes to it. %3$s");
  private static final Fault ONLY_BUILT = Fault.likely(
      "This lambda only builds the %2$s that %1$s returns, so the work does not run inside %4$s."
          + " %3$s");

  private final Program program;
  private final UsageFinder usages;

  DroppedPublisher(Program program) {
    this.program = program;
    this.usages = new UsageFinder(program, Reactive::isPublisher);
  }

  @Override
  public void check(Outline outline, Findings findings) {
    for (Call call : outline.calls) {
      String type = Names.of(call.createdType(program));
      if (Reactive.isPublisher(type)) {
        Fault fault = faultOf(call, type);
        if (fault != null && !subscribesByItself(call.method()) && !call.mayIgnoreResult(program)) {
          report(call, type, fault, findings);
        }
      }
    }
  }

  private @Nullable Fault faultOf(Call call, String type) {
    return switch (usages.of(call.path())) {
      case DROPPED -> DROPPED;
      case TYPE_ERASED -> TYPE_ERASED;
      case USED, UNREAD ->
        Reactive.isSingleValued(type) && isOnlyWorkOfItsLambda(call) ? ONLY_BUILT : null;
    };
  }

  private boolean isOnlyWorkOfItsLambda(Call call) {
    TreePath function = Syntax.functionReturning(call.path());
    return function != null
        && function.getLeaf().equals(call.body().path.getLeaf())
        && call.isInBlockThatNeverSuspends(program);
  }

  private static boolean subscribesByItself(Method method) {
    return (method.name().equals("autoConnect") && Reactive.declares(method))
        || hasRxVariant(method);
  }

  /** In Vert.x, {@code end()} subscribes to {@code rxEnd()} and returns the cached result. */
  private static boolean hasRxVariant(Method method) {
    for (Element member : method.ownerType().getEnclosedElements()) {
      String name = member.getSimpleName().toString();
      if (name.startsWith("rx") && name.substring(2).equalsIgnoreCase(method.name())) {
        return true;
      }
    }
    return false;
  }

  private void report(Call call, String type, Fault fault, Findings findings) {
    Body body = call.body();
    Fact checked = Library.isBuilder(call.method()) ? Fact.established() : body.checked;
    Object[] names = {call.method(), Names.simple(type), fix(call, type), body.passedToName()};
    findings.reportIf(checked, call.path(), fault, names);
    Fault whenUnmigrated = fault.equals(DROPPED) ? PROBABLY_DROPPED : fault;
    findings.reportIfUnless(body.reachable, checked, call.path(), whenUnmigrated, names);
  }

  private String fix(Call call, String type) {
    Place place = call.body().place;
    if (place == Place.OPERATOR) {
      return "Return it from flatMap, or await it in the coroutine.";
    }
    if (place.forbidsSuspending()) {
      return "Subscribe to it, or await it in a coroutine.";
    }
    if (place == Place.UNKNOWN && Library.isBuilder(call.method())) {
      return "Return it, subscribe to it, or await it in a coroutine.";
    }
    if (isInReactiveMethod(call.body())) {
      return "Chain it into the publisher that this method returns.";
    }
    if (Syntax.isFunction(call.path().getLeaf())) {
      return Reactive.isSingleValued(type)
          ? "Write a lambda that passes it to await(...)."
          : "Write a lambda that passes it to awaitList(...) or forEach(...).";
    }
    return Reactive.isSingleValued(type)
        ? "Pass it to await(...)."
        : "Pass it to awaitList(...) or forEach(...).";
  }

  private boolean isInReactiveMethod(Body body) {
    Method method = body.path.getLeaf() instanceof MethodTree ? program.method(body.path) : null;
    return method != null && Reactive.isPublisher(method.returns());
  }
}
