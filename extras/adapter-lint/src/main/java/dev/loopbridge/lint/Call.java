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
   * Returns the type of the value that this call creates. A method such as {@code Map.put} only
   * returns an existing value, so its type variable is left unresolved.
   */
  @Nullable
  TypeMirror createdType(Program program) {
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

  /** Matches a call in a block, such as {@code withTimeout}'s, that should suspend but does not. */
  boolean isInBlockThatNeverSuspends(Program program) {
    return body.place == Place.COROUTINE
        && body.passedTo != null
        && Library.expectsLambdaToSuspend(body.passedTo)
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
