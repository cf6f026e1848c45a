package dev.loopbridge.lint;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.TryTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeMirror;
import javax.tools.JavaFileObject;
import org.jspecify.annotations.Nullable;

/** Outlines a class in one pass, and links the facts of each caller to those of its callees. */
final class OutlineScanner extends TreePathScanner<@Nullable Void, Body> {
  private final Program program;
  private final JavaFileObject file;
  private final Outline outline;
  private final Behaviour iteratorRead = Behaviour.iteratorRead();
  private final Behaviour queueRead = Behaviour.suspending(true);

  private OutlineScanner(Program program, TreePath type) {
    this.program = program;
    this.file = type.getCompilationUnit().getSourceFile();
    this.outline = new Outline(new Assignments(program, type));
  }

  static Outline outline(Program program, TreePath type) {
    OutlineScanner scanner = new OutlineScanner(program, type);
    scanner.scan(
        type, new Body(type.getParentPath(), Place.UNKNOWN, Behaviour.unknown(), null, null));
    return scanner.outline;
  }

  @Override
  public @Nullable Void visitClass(ClassTree tree, Body around) {
    return super.visitClass(tree, open(Place.UNKNOWN, Behaviour.unknown(), null, around));
  }

  @Override
  public @Nullable Void visitMethod(MethodTree tree, Body around) {
    Method method = program.method(getCurrentPath());
    if (method == null || tree.getBody() == null) {
      return null;
    }
    Method passedTo = methodThatRunsAnonymousClass(method);
    Place given = Place.ofFunctionPassedTo(program, passedTo);
    Place declared = program.entryPoints.contains(method) ? Place.COROUTINE : Place.UNKNOWN;
    Place place = given.forbidsSuspending() ? given : declared;
    Behaviour behaviour = method.behaviour() == null ? Behaviour.unknown() : method.behaviour();
    Body body = open(place, behaviour, passedTo, around);
    outline.methods.put(method.element(), body);
    linkIndirectCallers(method, body);
    if (tree.getModifiers().getFlags().contains(Modifier.SYNCHRONIZED)) {
      outline.withSynchronized.add(body);
    }
    return scan(tree.getBody(), body);
  }

  /** Covers the calls that reach {@code method} through a transaction's proxy or a supertype. */
  private void linkIndirectCallers(Method method, Body body) {
    if (program.spring.isPlainTransactional(method)) {
      body.checked.establish();
      body.behaviour.mayRunOnLoop().establish();
    }
    for (ExecutableElement declaration : program.withOverridden(method)) {
      Behaviour declared = program.method(declaration).behaviour();
      if (declared != null) {
        declared.mayRunOnLoop().implies(body.behaviour.mayRunOnLoop());
      }
    }
  }

  private @Nullable Method methodThatRunsAnonymousClass(Method method) {
    TreePath creation = getCurrentPath().getParentPath().getParentPath();
    return creation.getLeaf() instanceof NewClassTree
            && method.element().getModifiers().contains(Modifier.PUBLIC)
        ? program.methodThatRuns(creation)
        : null;
  }

  @Override
  public @Nullable Void visitLambdaExpression(LambdaExpressionTree tree, Body around) {
    return scan(tree.getBody(), openFunction(around));
  }

  @Override
  public @Nullable Void visitMemberReference(MemberReferenceTree tree, Body around) {
    scan(tree.getQualifierExpression(), around);
    addCall(openFunction(around));
    return null;
  }

  @Override
  public @Nullable Void visitMethodInvocation(MethodInvocationTree tree, Body body) {
    addCall(body);
    return super.visitMethodInvocation(tree, body);
  }

  @Override
  public @Nullable Void visitNewClass(NewClassTree tree, Body body) {
    addCall(body);
    return super.visitNewClass(tree, body);
  }

  @Override
  public @Nullable Void visitEnhancedForLoop(EnhancedForLoopTree tree, Body body) {
    TreePath items = new TreePath(getCurrentPath(), tree.getExpression());
    Behaviour read = readOf(items);
    if (read != null) {
      add(new Suspension(items, "This loop", read), body);
    }
    return super.visitEnhancedForLoop(tree, body);
  }

  @Override
  public @Nullable Void visitTry(TryTree tree, Body body) {
    outline.tries.add(getCurrentPath());
    if (tree.getFinallyBlock() != null) {
      outline.withFinally.add(body);
    }
    return super.visitTry(tree, body);
  }

  @Override
  public @Nullable Void visitSynchronized(SynchronizedTree tree, Body body) {
    outline.withSynchronized.add(body);
    return super.visitSynchronized(tree, body);
  }

  private Body openFunction(Body around) {
    Method passedTo = program.methodThatRuns(getCurrentPath());
    Place place = Place.of(program, getCurrentPath(), passedTo);
    if (place == Place.INLINE) {
      return around;
    }
    Body body = open(place, Behaviour.unknown(), passedTo, around);
    if (passedTo != null && Library.declares(passedTo)) {
      body.checked.establish();
    }
    return body;
  }

  private Body open(Place place, Behaviour behaviour, @Nullable Method passedTo, Body around) {
    Body body = new Body(getCurrentPath(), place, behaviour, passedTo, around);
    outline.bodies.put(getCurrentPath().getLeaf(), body);
    return body;
  }

  private void addCall(Body body) {
    TreePath path = getCurrentPath();
    Method method = program.method(path);
    if (method == null) {
      return;
    }
    outline.calls.add(new Call(path, method, body));
    Behaviour callee = method.behaviour();
    Behaviour read = Library.readsSequence(method) ? readOf(Syntax.receiver(path)) : null;
    if (read != null) {
      add(new Suspension(path, method, read), body);
    } else if (callee != null) {
      add(new Suspension(path, method, callee), body);
      body.behaviour.mayRunOnLoop().implies(callee.mayRunOnLoop());
      // Only within a file: unmigrated code elsewhere may have other callers that can block.
      // An @Async method leaves the loop, and may block.
      if (file.equals(method.file()) && !program.spring.isAsync(method)) {
        body.behaviour.onLoop().implies(callee.onLoop());
        body.behaviour.inCoroutine().implies(callee.inCoroutine());
      }
    }
  }

  /** Returns the behaviour of a read from {@code sequence}, or null if that cannot suspend. */
  private @Nullable Behaviour readOf(@Nullable TreePath sequence) {
    TypeMirror type = program.type(sequence);
    if (!program.isA(type, Library.SEQUENCES)) {
      return null;
    }
    return program.isA(type, Set.of(Library.ITERATOR)) ? iteratorRead : queueRead;
  }

  private static void add(Suspension suspension, Body body) {
    body.suspensions.add(suspension);
    suspension.behaviour().suspends().implies(body.behaviour.suspends());
    suspension.behaviour().throwsCancel().implies(body.behaviour.throwsCancel());
  }
}
