package dev.loopbridge.lint;

import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.util.TreePath;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import org.jspecify.annotations.Nullable;

/** A method call, a {@code new}, or the call that a method reference stands for. */
record Call(TreePath path, Method method, Body body) {
  private static final Set<String> FUNCTIONAL = Set.of("java.lang.FunctionalInterface");
  private static final Set<String> FUNCTION_METHODS = Set.of("apply", "call", "get");

  /**
   * Returns the type of what this call makes. That is a type variable for a method such as {@code
   * Map.put} or {@code requireNonNull}, which only hands back what it was given.
   */
  @Nullable
  TypeMirror madeType(Program program) {
    TypeMirror declared = method.element().getReturnType();
    boolean callsFunction = FUNCTION_METHODS.contains(method.name())
        && declared instanceof TypeVariable
        && method.element().getModifiers().contains(Modifier.ABSTRACT)
        && Annotations.find(method.ownerType(), FUNCTIONAL) != null;
    return callsFunction ? program.type(path) : declared;
  }

  /** Matches {@code @CanIgnoreReturnValue}, and {@code verify(repository).save(order)}. */
  boolean mayIgnoreResult(Program program) {
    Method source = program.method(Syntax.receiver(path));
    return (source != null && source.owner().startsWith("org.mockito."))
        || method.element().getAnnotationMirrors().stream()
            .map(annotation -> annotation.getAnnotationType().asElement().getSimpleName())
            .anyMatch(name -> name.contentEquals("CanIgnoreReturnValue"));
  }

  /** Returns whether this is in a block that is only of use if it suspends, and that never does. */
  boolean isInIdleBlock(Program program) {
    return body.place == Place.COROUTINE
        && body.taker != null
        && Library.needsWork(body.taker)
        && !Library.isCombiner(program.implementedBy(body.path))
        && !body.behaviour.suspends().holds()
        // A method that declares an exception may suspend where we cannot see it.
        && Syntax.find(body.path, MethodInvocationTree.class::isInstance).stream()
            .map(program::method)
            .allMatch(
                called -> called != null && called.element().getThrownTypes().isEmpty())
        && method.element().getThrownTypes().isEmpty();
  }
}
