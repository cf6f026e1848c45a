package dev.loopbridge.lint;

import static dev.loopbridge.lint.Usage.DROPPED;
import static dev.loopbridge.lint.Usage.TYPE_ERASED;
import static dev.loopbridge.lint.Usage.UNREAD;
import static dev.loopbridge.lint.Usage.USED;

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
 * Finds the {@link Usage} of a publisher or a stage. The value is tracked outward from the call
 * that created it. It is called <i>wrapped</i> while it is inside another value, such as a {@code
 * Mono<Mono<T>>}, a task or a list.
 */
final class UsageFinder {
  /** The operators that take a function's result as a value, whatever it is. */
  private static final Set<String> MAPPERS =
      Set.of("as", "fromCallable", "fromSupplier", "map", "mapNotNull", "mapToObj", "to");

  // spotless:off
  private static final Set<String> IGNORING_ITEMS = Set.of(
      "count", "ignoreElement", "ignoreElements", "then", "thenEmpty", "thenMany", "thenReturn");
  // spotless:on

  /** A lambda for {@code assertThrows} or its kin drops its result on purpose. */
  private static final List<String> ASSERTIONS =
      List.of("org.assertj.", "org.junit.", "org.testng.");

  private final Program program;
  private final Predicate<@Nullable TypeMirror> isTracked;

  /** Creates a finder for the values whose type matches {@code isTracked}. */
  UsageFinder(Program program, Predicate<@Nullable TypeMirror> isTracked) {
    this.program = program;
    this.isTracked = isTracked;
  }

  /** Returns how the result of the call or method reference at {@code path} is used. */
  Usage of(TreePath path) {
    return follow(path, false);
  }

  private Usage follow(TreePath value, boolean wrapped) {
    TreePath function = Syntax.functionReturning(value);
    if (function != null) {
      return asResultOf(function, wrapped);
    }
    TreePath user = Syntax.widen(value).getParentPath();
    Tree tree = user.getLeaf();
    if (tree instanceof ExpressionStatementTree) {
      return DROPPED;
    } else if (!wrapped) {
      return USED;
    } else if (tree instanceof VariableTree) {
      List<TreePath> uses = program.usesOfLocal(user);
      Usage stored = storedAs(program.type(user));
      return stored == USED && !uses.isEmpty() && areAllUnused(uses, true) ? UNREAD : stored;
    } else if (tree instanceof EnhancedForLoopTree loop) {
      return program.usesOfLocal(new TreePath(user, loop.getVariable())).isEmpty() ? UNREAD : USED;
    } else if (tree instanceof ReturnTree) {
      Method method = program.method(Syntax.returnedFrom(user));
      return method == null ? USED : storedAs(method.element().getReturnType());
    }
    TreePath operator = Syntax.callOn(value);
    return operator != null ? asReceiverOf(operator) : asArgument(value);
  }

  private boolean areAllUnused(List<TreePath> uses, boolean wrapped) {
    return uses.stream().noneMatch(use -> follow(use, wrapped) == USED);
  }

  private Usage asResultOf(TreePath function, boolean wrapped) {
    Method implemented = program.implementedBy(function);
    if (implemented == null) {
      return USED;
    }
    if (implemented.element().getReturnType() instanceof NoType) {
      return ASSERTIONS.stream().anyMatch(implemented.owner()::startsWith) ? USED : DROPPED;
    }
    TreePath call = Syntax.callTaking(function);
    Method passedTo = program.methodThatRuns(function);
    if (call == null || passedTo == null) {
      return USED;
    }
    Place place = Place.of(program, function, passedTo);
    TypeMirror result = program.type(call);
    if (Library.isBuilder(passedTo)) {
      return holdsTracked(result) ? follow(call, true) : storedAs(result);
    }
    boolean returnsTheResult = Library.declares(passedTo)
        ? place == Place.COROUTINE || place == Place.THREAD
        : (place == Place.OPERATOR || place == Place.INLINE) && MAPPERS.contains(passedTo.name());
    // An operator such as flatMap subscribes to the wrapper, and emits what was in it.
    boolean unwraps = wrapped && place == Place.OPERATOR && holdsTracked(result);
    Usage usage = returnsTheResult || unwraps ? passedOnBy(call) : USED;
    if (usage != USED || !returnsTheResult || !Library.declares(passedTo)) {
      return usage;
    }
    boolean isOperand = Library.is(passedTo, "zip") && !Library.isCombiner(implemented);
    boolean unread =
        isOperand ? isIgnoredByCombiner(function, call, wrapped) : holdsOnlyObjects(result);
    return unread ? UNREAD : USED;
  }

  private boolean isIgnoredByCombiner(TreePath operand, TreePath zip, boolean wrapped) {
    List<? extends Tree> arguments = Syntax.arguments(zip);
    int index = Syntax.argumentIndex(operand);
    if (arguments.get(arguments.size() - 1) instanceof LambdaExpressionTree combiner
        && index < arguments.size() - 1
        && index < combiner.getParameters().size()) {
      TreePath parameter =
          new TreePath(new TreePath(zip, combiner), combiner.getParameters().get(index));
      return areAllUnused(program.usesOfLocal(parameter), wrapped);
    }
    return false;
  }

  private Usage asReceiverOf(TreePath call) {
    Method method = program.method(call);
    List<? extends Tree> arguments = Syntax.arguments(call);
    if (method == null || arguments.stream().anyMatch(Syntax::isFunction)) {
      return USED;
    }
    if (Reactive.declares(method)) {
      boolean subscribesWithoutConsumer = method.name().equals("subscribe") && arguments.isEmpty();
      if (subscribesWithoutConsumer || IGNORING_ITEMS.contains(method.name())) {
        return DROPPED;
      }
    }
    boolean passesItemsOn = Reactive.blocks(method)
        || Library.declares(method)
        || (holdsTracked(program.type(call)) && !mayReadItems(method));
    return passesItemsOn ? passedOnBy(call) : USED;
  }

  private static boolean mayReadItems(Method method) {
    return method.name().startsWith("do") || method.name().equals("peek");
  }

  private Usage asArgument(TreePath value) {
    TreePath call = Syntax.callTaking(value);
    Method method = program.method(call);
    if (call == null || method == null) {
      return USED;
    }
    if (!Library.declares(method)) {
      return storedAs(program.parameterType(call, value)) == TYPE_ERASED ? UNREAD : USED;
    }
    if (Syntax.arguments(call).stream().anyMatch(Syntax::isFunction)) {
      return USED;
    }
    return Library.is(method, "awaitCompletion") ? DROPPED : passedOnBy(call);
  }

  private Usage passedOnBy(TreePath call) {
    TypeMirror result = program.type(call);
    boolean wrapped = holdsTracked(result);
    return wrapped || isTracked.test(result) ? follow(call, wrapped) : USED;
  }

  /** Returns whether {@code type} has a tracked value inside, as {@code Task<Mono<User>>} may. */
  private boolean holdsTracked(@Nullable TypeMirror type) {
    if (type instanceof DeclaredType declared) {
      for (TypeMirror argument : declared.getTypeArguments()) {
        TypeMirror held = argument instanceof WildcardType any ? any.getExtendsBound() : argument;
        if (isTracked.test(held) || holdsTracked(held)) {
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

  /** Returns the usage of a wrapped value whose wrapper is known only as {@code type}. */
  private static Usage storedAs(@Nullable TypeMirror type) {
    boolean erased = type instanceof DeclaredType declared
        && declared.getTypeArguments().size() == 1
        && Set.of("?", "java.lang.Object")
            .contains(declared.getTypeArguments().get(0).toString());
    return erased ? TYPE_ERASED : USED;
  }
}
