package dev.loopbridge.lint;

import static dev.loopbridge.lint.Fate.DROPPED;
import static dev.loopbridge.lint.Fate.KEPT;
import static dev.loopbridge.lint.Fate.LOST;
import static dev.loopbridge.lint.Fate.UNREAD;

import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.NoType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link Fate} of a publisher or a stage. It is followed outward through the expression
 * that made it, also when a lambda's result has wrapped it in a {@code Mono<Mono<T>>}, a task or a
 * list.
 */
final class FateFinder {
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

  private final Program program;
  private final Predicate<@Nullable TypeMirror> isFollowed;

  /** Creates a finder for the values whose type matches {@code isFollowed}. */
  FateFinder(Program program, Predicate<@Nullable TypeMirror> isFollowed) {
    this.program = program;
    this.isFollowed = isFollowed;
  }

  /** Returns the fate of the result of the call or method reference at {@code path}. */
  Fate of(TreePath path) {
    return follow(path, false);
  }

  private Fate follow(TreePath value, boolean wrapped) {
    TreePath function = Syntax.functionReturning(value);
    if (function != null) {
      return asResultOf(function, wrapped);
    }
    TreePath user = Syntax.outer(value).getParentPath();
    Tree tree = user.getLeaf();
    if (tree instanceof ExpressionStatementTree) {
      return DROPPED;
    } else if (!wrapped) {
      return KEPT;
    } else if (tree instanceof VariableTree) {
      List<TreePath> uses = program.usesOfLocal(user);
      Fate stored = storedAs(program.type(user));
      return stored == KEPT && !uses.isEmpty() && noneKeeps(uses, true) ? UNREAD : stored;
    } else if (tree instanceof EnhancedForLoopTree loop) {
      return program.usesOfLocal(new TreePath(user, loop.getVariable())).isEmpty() ? UNREAD : KEPT;
    } else if (tree instanceof ReturnTree) {
      Method method = program.method(Syntax.returnedFrom(user));
      return method == null ? KEPT : storedAs(method.element().getReturnType());
    }
    TreePath operator = Syntax.callOn(value);
    return operator != null ? asReceiverOf(operator) : asArgument(value);
  }

  private boolean noneKeeps(List<TreePath> uses, boolean wrapped) {
    return uses.stream().noneMatch(use -> follow(use, wrapped) == KEPT);
  }

  private Fate asResultOf(TreePath function, boolean wrapped) {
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
      return holdsFollowed(result) ? follow(call, true) : storedAs(result);
    }
    boolean handsItBack = Library.declares(taker)
        ? place == Place.COROUTINE || place == Place.THREAD
        : (place == Place.OPERATOR || place == Place.INLINE) && MAPPERS.contains(taker.name());
    // An operator such as flatMap subscribes to the wrapper, and emits what was in it.
    boolean unwraps = wrapped && place == Place.OPERATOR && holdsFollowed(result);
    Fate fate = handsItBack || unwraps ? passedOnBy(call) : KEPT;
    if (fate != KEPT || !handsItBack || !Library.declares(taker)) {
      return fate;
    }
    boolean isOperand = Library.is(taker, "zip") && !Library.isCombiner(implemented);
    boolean unread =
        isOperand ? isIgnoredByCombiner(function, call, wrapped) : holdsOnlyObjects(result);
    return unread ? UNREAD : KEPT;
  }

  private boolean isIgnoredByCombiner(TreePath operand, TreePath zip, boolean wrapped) {
    List<? extends Tree> arguments = Syntax.arguments(zip);
    int index = Syntax.argumentIndex(operand);
    if (arguments.get(arguments.size() - 1) instanceof LambdaExpressionTree combiner
        && index < arguments.size() - 1
        && index < combiner.getParameters().size()) {
      TreePath parameter =
          new TreePath(new TreePath(zip, combiner), combiner.getParameters().get(index));
      return noneKeeps(program.usesOfLocal(parameter), wrapped);
    }
    return false;
  }

  private Fate asReceiverOf(TreePath call) {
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
        || (holdsFollowed(program.type(call)) && !takesBehaviour(method));
    return keepsItems ? passedOnBy(call) : KEPT;
  }

  private static boolean takesBehaviour(Method method) {
    return method.name().startsWith("do") || method.name().equals("peek");
  }

  private Fate asArgument(TreePath value) {
    TreePath call = Syntax.callTaking(value);
    Method method = program.method(call);
    if (call == null || method == null) {
      return KEPT;
    }
    if (!Library.declares(method)) {
      return storedAs(program.parameterType(call, value)) == LOST ? UNREAD : KEPT;
    }
    if (Syntax.arguments(call).stream().anyMatch(Syntax::isFunction)) {
      return KEPT;
    }
    return Library.is(method, "awaitCompletion") ? DROPPED : passedOnBy(call);
  }

  private Fate passedOnBy(TreePath call) {
    TypeMirror result = program.type(call);
    boolean wrapped = holdsFollowed(result);
    return wrapped || isFollowed.test(result) ? follow(call, wrapped) : KEPT;
  }

  /** Returns whether {@code type} has a followed value inside, as {@code Task<Mono<User>>} may. */
  private boolean holdsFollowed(@Nullable TypeMirror type) {
    if (type instanceof DeclaredType declared) {
      for (TypeMirror argument : declared.getTypeArguments()) {
        TypeMirror held = argument instanceof WildcardType any ? any.getExtendsBound() : argument;
        if (isFollowed.test(held) || holdsFollowed(held)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Matches {@code Object}, {@code Task<Object>}, {@code Future<List<Object>>} and so on. */
  private static boolean holdsOnlyObjects(@Nullable TypeMirror type) {
    if (type instanceof DeclaredType declared && declared.getTypeArguments().size() == 1) {
      return holdsOnlyObjects(declared.getTypeArguments().get(0));
    }
    return Names.of(type).equals("java.lang.Object");
  }

  /** Returns the fate of a wrapped value whose wrapper is known only as {@code type}. */
  private static Fate storedAs(@Nullable TypeMirror type) {
    boolean erased = type instanceof DeclaredType declared
        && declared.getTypeArguments().size() == 1
        && Set.of("?", "java.lang.Object")
            .contains(declared.getTypeArguments().get(0).toString());
    return erased ? LOST : KEPT;
  }
}
