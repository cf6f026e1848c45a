package dev.loopbridge.lint;

import static java.util.Objects.requireNonNull;

import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.tools.JavaFileObject;
import org.jspecify.annotations.Nullable;

/**
 * A method or a constructor.
 *
 * @param owner the qualified name of the class that declares it
 * @param returns the qualified name of its declared result
 * @param file where it is declared, or null if that is not being compiled
 * @param behaviour null for a method from a class file that is not known to suspend
 */
record Method(
    ExecutableElement element,
    String owner,
    String name,
    String returns,
    @Nullable JavaFileObject file,
    @Nullable Behaviour behaviour) {

  TypeElement ownerType() {
    return (TypeElement) requireNonNull(element.getEnclosingElement());
  }

  /** Returns whether this suspends by contract, whatever its body does. */
  boolean isDeclaredSuspending() {
    return Library.suspends(owner, name, element.getParameters().size())
        || Library.isAnnotatedSuspending(element);
  }

  /** Returns whether this has done its work when it returns: it returns no publisher or stage. */
  boolean returnsPlainValue() {
    return !Reactive.isPublisher(returns) && !Reactive.JDK_STAGES.contains(returns);
  }

  /** Returns the method as a message names it. */
  @Override
  public String toString() {
    if (element.getKind() != ElementKind.CONSTRUCTOR) {
      return name + "()";
    }
    return owner.isEmpty() ? "This constructor" : "new " + ownerType().getSimpleName() + "()";
  }
}
