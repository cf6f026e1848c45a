package dev.loopbridge.lint;

import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.util.TreePath;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeVariable;
import org.jspecify.annotations.Nullable;

/** Rule 1: a publisher that is made, and that nothing subscribes to. */
final class DroppedPublisher implements Rule {
  private static final Fault DROPPED = Fault.certain(
      "Nothing subscribes to the %2$s that %1$s returns, so its work never runs. %3$s");
  private static final Fault LOST = Fault.likely(
      "The %2$s that %1$s returns becomes a plain Object, so it is unlikely that anything"
          + " subscribes to it. %3$s");
  private static final Fault ONLY_BUILT = Fault.likely(
      "This lambda only builds the %2$s that %1$s returns, so the work does not run inside %4$s."
          + " %3$s");

  private static final Set<String> FUNCTIONAL = Set.of("java.lang.FunctionalInterface");
  private static final Set<String> FUNCTION_METHODS = Set.of("apply", "call", "get");

  private final Program program;

  DroppedPublisher(Program program) {
    this.program = program;
  }

  @Override
  public void check(Outline outline, Findings findings) {
    for (Call call : outline.calls) {
      String type = publisherMadeBy(call);
      if (type != null) {
        Fault fault = faultOf(call, type);
        if (fault != null && !actsByItself(call.method()) && !isMockVerification(call.path())) {
          report(call, type, fault, findings);
        }
      }
    }
  }

  /** A method such as {@code Map.put} or {@code requireNonNull} returns one, but makes none. */
  private @Nullable String publisherMadeBy(Call call) {
    Method method = call.method();
    boolean callsFunction = FUNCTION_METHODS.contains(method.name())
        && method.element().getReturnType() instanceof TypeVariable
        && method.element().getModifiers().contains(Modifier.ABSTRACT)
        && Annotations.find(method.ownerType(), FUNCTIONAL) != null;
    String type = callsFunction ? Names.of(program.type(call.path())) : method.returns();
    return Reactive.isPublisher(type) ? type : null;
  }

  private @Nullable Fault faultOf(Call call, String type) {
    return switch (Fate.of(program, call.path())) {
      case DROPPED -> DROPPED;
      case LOST -> LOST;
      case KEPT -> Reactive.hasOneValue(type) && isAllThatItsLambdaDoes(call) ? ONLY_BUILT : null;
    };
  }

  private boolean isAllThatItsLambdaDoes(Call call) {
    Body body = call.body();
    TreePath function = Fate.functionReturning(call.path());
    return body.place == Place.COROUTINE
        && body.taker != null
        && Library.needsWork(body.taker)
        && function != null
        && function.getLeaf().equals(body.path.getLeaf())
        && !Library.isCombiner(program.implementedBy(function))
        && !body.behaviour.suspends().holds()
        // A method that declares an exception may suspend where we cannot see it.
        && Syntax.find(function, MethodInvocationTree.class::isInstance).stream()
            .map(program::method)
            .allMatch(
                method -> method != null && method.element().getThrownTypes().isEmpty())
        && call.method().element().getThrownTypes().isEmpty();
  }

  private static boolean actsByItself(Method method) {
    return (method.name().equals("autoConnect") && Reactive.declares(method))
        || hasLazyTwin(method)
        || method.element().getAnnotationMirrors().stream()
            .map(annotation -> annotation.getAnnotationType().asElement().getSimpleName())
            .anyMatch(name -> name.contentEquals("CanIgnoreReturnValue"));
  }

  /** In Vert.x, {@code end()} subscribes to {@code rxEnd()} and returns the cached result. */
  private static boolean hasLazyTwin(Method method) {
    for (Element member : method.ownerType().getEnclosedElements()) {
      String name = member.getSimpleName().toString();
      if (name.startsWith("rx") && name.substring(2).equalsIgnoreCase(method.name())) {
        return true;
      }
    }
    return false;
  }

  /** Matches {@code verify(repository).save(order)} and its kin. */
  private boolean isMockVerification(TreePath call) {
    Method source = program.method(Syntax.receiver(call));
    return source != null && source.owner().startsWith("org.mockito.");
  }

  private static void report(Call call, String type, Fault fault, Findings findings) {
    Body body = call.body();
    Fact checked = Library.isBuilder(call.method()) ? Fact.established() : body.checked;
    String simpleName = type.substring(type.lastIndexOf('.') + 1);
    Object taker = body.taker == null ? "" : body.taker;
    findings.reportIf(
        checked, call.path(), fault, call.method(), simpleName, fix(call, type), taker);
  }

  private static String fix(Call call, String type) {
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
    if (Syntax.isFunction(call.path().getLeaf())) {
      return Reactive.hasOneValue(type)
          ? "Write a lambda that passes it to await(...)."
          : "Write a lambda that passes it to awaitList(...) or forEach(...).";
    }
    return Reactive.hasOneValue(type)
        ? "Pass it to await(...)."
        : "Pass it to awaitList(...) or forEach(...).";
  }
}
