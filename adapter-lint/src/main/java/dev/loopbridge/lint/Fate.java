package dev.loopbridge.lint;

import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.List;
import java.util.Set;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.NoType;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of a publisher. It is followed outward through the expression that made it, also
 * when a lambda's result has wrapped it in a {@code Mono<Mono<T>>}, a task or a list.
 */
enum Fate {
  /** It reaches code that may subscribe. */
  KEPT,
  /** It is wrapped, in a type that no longer says that it holds a publisher. */
  LOST,
  DROPPED;

  /** The operators that take a function's result as a value, whatever it is. */
  private static final Set<String> MAPPERS =
      Set.of("as", "fromCallable", "fromSupplier", "map", "mapNotNull", "mapToObj", "to");

  // spotless:off
  private static final Set<String> IGNORING_ITEMS = Set.of(
      "count", "ignoreElement", "ignoreElements", "then", "thenEmpty", "thenMany", "thenReturn");
  // spotless:on

  /** The calls of an assertion library are made for what they throw. */
  private static final List<String> ASSERTIONS =
      List.of("org.assertj.", "org.junit.", "org.testng.");

  /** Returns the fate of the publisher that the call or method reference at {@code path} makes. */
  static Fate of(Program program, TreePath path) {
    return follow(program, path, false);
  }

  /** Returns the lambda or method reference whose result is the value of {@code call}. */
  static @Nullable TreePath functionReturning(TreePath call) {
    if (call.getLeaf() instanceof MemberReferenceTree) {
      return call;
    }
    TreePath user = Syntax.outer(call).getParentPath();
    TreePath function = user.getLeaf() instanceof ReturnTree ? Syntax.returnedFrom(user) : user;
    return function != null && function.getLeaf() instanceof LambdaExpressionTree ? function : null;
  }

  private static Fate follow(Program program, TreePath value, boolean wrapped) {
    TreePath function = functionReturning(value);
    if (function != null) {
      return asResultOf(program, function, wrapped);
    }
    TreePath user = Syntax.outer(value).getParentPath();
    Tree tree = user.getLeaf();
    if (tree instanceof ExpressionStatementTree) {
      return DROPPED;
    } else if (!wrapped) {
      return KEPT;
    } else if (tree instanceof VariableTree) {
      return storedAs(program.type(user));
    } else if (tree instanceof ReturnTree) {
      Method method = program.method(Syntax.returnedFrom(user));
      return method == null ? KEPT : storedAs(method.element().getReturnType());
    }
    TreePath operator = Syntax.callOn(value);
    return operator != null
        ? asReceiverOf(program, operator)
        : asArgumentOf(program, Syntax.callTaking(value));
  }

  private static Fate asResultOf(Program program, TreePath function, boolean wrapped) {
    Method implemented = program.implementedBy(function);
    if (implemented == null) {
      return KEPT;
    }
    if (implemented.element().getReturnType() instanceof NoType) {
      return ASSERTIONS.stream().anyMatch(implemented.owner()::startsWith) ? KEPT : DROPPED;
    }
    TreePath call = Syntax.callTaking(function);
    Method taker = program.takerOf(function);
    if (call == null || taker == null) {
      return KEPT;
    }
    Place place = Place.of(program, function, taker);
    TypeMirror result = program.type(call);
    if (Library.isBuilder(taker)) {
      return Reactive.holdsPublisher(result) ? follow(program, call, true) : storedAs(result);
    }
    boolean handsItBack = Library.declares(taker)
        ? place == Place.COROUTINE || place == Place.THREAD
        : (place == Place.OPERATOR || place == Place.INLINE) && MAPPERS.contains(taker.name());
    // An operator such as flatMap subscribes to the wrapper, and emits what was in it.
    boolean unwraps = wrapped && place == Place.OPERATOR && Reactive.holdsPublisher(result);
    return handsItBack || unwraps ? passedOnBy(program, call) : KEPT;
  }

  private static Fate asReceiverOf(Program program, TreePath call) {
    Method method = program.method(call);
    List<? extends Tree> arguments = Syntax.arguments(call);
    if (method == null || arguments.stream().anyMatch(Syntax::isFunction)) {
      return KEPT;
    }
    if (Reactive.declares(method)) {
      boolean subscribesBlindly = method.name().equals("subscribe") && arguments.isEmpty();
      if (subscribesBlindly || IGNORING_ITEMS.contains(method.name())) {
        return DROPPED;
      }
    }
    boolean keepsItems = Reactive.blocks(method)
        || Library.declares(method)
        || (Reactive.holdsPublisher(program.type(call)) && !takesBehaviour(method));
    return keepsItems ? passedOnBy(program, call) : KEPT;
  }

  private static boolean takesBehaviour(Method method) {
    return method.name().startsWith("do") || method.name().equals("peek");
  }

  private static Fate asArgumentOf(Program program, @Nullable TreePath call) {
    Method method = program.method(call);
    if (call == null
        || method == null
        || !Library.declares(method)
        || Syntax.arguments(call).stream().anyMatch(Syntax::isFunction)) {
      return KEPT;
    }
    return Library.is(method, "awaitCompletion") ? DROPPED : passedOnBy(program, call);
  }

  private static Fate passedOnBy(Program program, TreePath call) {
    TypeMirror result = program.type(call);
    boolean wrapped = Reactive.holdsPublisher(result);
    return wrapped || Reactive.isPublisher(result) ? follow(program, call, wrapped) : KEPT;
  }

  /** Returns the fate of a wrapped publisher whose wrapper is known only as {@code type}. */
  private static Fate storedAs(@Nullable TypeMirror type) {
    boolean erased = type instanceof DeclaredType declared
        && declared.getTypeArguments().size() == 1
        && Set.of("?", "java.lang.Object")
            .contains(declared.getTypeArguments().get(0).toString());
    return erased ? LOST : KEPT;
  }
}
