package dev.loopbridge.lint;

import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import org.jspecify.annotations.Nullable;

/** Finds a transaction around a builder that commits when the body throws a checked exception. */
final class MissingRollback implements Rule {
  private static final Fault COMMITS = Fault.likely(
      "%s is @Transactional and returns a coroutine, so a checked exception, such as the"
          + " TimeoutException of withTimeout, commits the work done so far. Add"
          + " %s = Exception.class.");

  private static final List<String> ROLLBACK_RULES =
      List.of("rollbackFor", "rollbackForClassName", "rollbackOn");
  private static final Set<String> NO_TRANSACTION = Set.of("NEVER", "NOT_SUPPORTED");

  private final Program program;

  MissingRollback(Program program) {
    this.program = program;
  }

  @Override
  public void check(Outline outline, Findings findings) {
    for (ExecutableElement element : methodsReturningBuilders(outline)) {
      Method method = program.method(element);
      AnnotationMirror transaction = program.spring.transactionOf(method);
      Body body = outline.methods.get(element);
      if (body != null && transaction != null && commitsOnCheckedException(transaction)) {
        boolean jakarta =
            Names.of(transaction.getAnnotationType()).equals(Spring.JAKARTA_TRANSACTIONAL);
        findings.reportIf(
            Fact.established(), body.path, COMMITS, method, jakarta ? "rollbackOn" : "rollbackFor");
      }
    }
  }

  /** Includes methods that add operators to the builder, or get it from a method of the class. */
  private Set<ExecutableElement> methodsReturningBuilders(Outline outline) {
    Set<ExecutableElement> found = new HashSet<>();
    for (Call call : outline.calls) {
      if (Library.isBuilder(call.method())) {
        addMethodReturning(call.path(), outline, found);
      }
    }
    return found;
  }

  private void addMethodReturning(TreePath value, Outline outline, Set<ExecutableElement> found) {
    TreePath declaration = Syntax.enclosing(value, MethodTree.class::isInstance);
    Method method = program.method(declaration);
    if (declaration != null
        && method != null
        && Reactive.isPublisher(method.returns())
        && isReturned(value, declaration)
        && found.add(method.element())) {
      for (Call call : outline.calls) {
        if (call.method().element().equals(method.element())) {
          addMethodReturning(call.path(), outline, found);
        }
      }
    }
  }

  private boolean isReturned(TreePath value, TreePath method) {
    // Finds the outermost return or variable: a builder inside flatMap is part of that chain too.
    TreePath user = null;
    for (TreePath step = value;
        !step.getLeaf().equals(method.getLeaf());
        step = step.getParentPath()) {
      if (step.getLeaf() instanceof ReturnTree || step.getLeaf() instanceof VariableTree) {
        user = step;
      }
    }
    if (user == null || user.getLeaf() instanceof ReturnTree) {
      return user != null;
    }
    Element variable = program.element(user);
    return Syntax.find(method, ReturnTree.class::isInstance).stream()
        .flatMap(exit -> Syntax.find(exit, IdentifierTree.class::isInstance).stream())
        .anyMatch(name -> variable != null && variable.equals(program.element(name)));
  }

  private static boolean commitsOnCheckedException(AnnotationMirror transaction) {
    for (String rule : ROLLBACK_RULES) {
      if (Annotations.attribute(transaction, rule) instanceof List<?> types && !types.isEmpty()) {
        return false;
      }
    }
    return !Boolean.TRUE.equals(Annotations.attribute(transaction, "readOnly"))
        && !startsNone(Annotations.attribute(transaction, "propagation"))
        && !startsNone(Annotations.attribute(transaction, "value"));
  }

  private static boolean startsNone(@Nullable Object propagation) {
    return propagation instanceof Element constant
        && NO_TRANSACTION.contains(constant.getSimpleName().toString());
  }
}
