package dev.loopbridge.lint;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/**
 * Finds an operator whose function leaves a lent buffer to a builder's body. The function returns
 * before the body starts, and the buffer is released in between.
 */
final class BufferInBody implements Rule {
  private static final Fault RELEASED = Fault.likely(
      "The function of %s leaves its %s to a body, which starts after reactor-netty has released"
          + " the buffer. Take the bytes or the text out before the builder, or read the source"
          + " with iterate() inside one body.");

  private final Program program;
  private final BufferTypes types;

  BufferInBody(Program program) {
    this.program = program;
    this.types = new BufferTypes(program);
  }

  @Override
  public void check(Outline outline, Findings findings) {
    LentBuffers lent = new LentBuffers(program, outline, types);
    for (Call call : outline.calls) {
      TreePath source = Reactive.declares(call.method()) ? Syntax.receiver(call.path()) : null;
      if (source == null) {
        continue;
      }
      for (TreePath argument : Syntax.argumentPaths(call.path())) {
        Element buffer = bufferLeftToBody(Syntax.unwrap(argument), outline);
        if (buffer != null && lent.emitsBuffers(source) && lent.mayComeFrom(source)) {
          String type = Names.simple(Names.of(buffer.asType()));
          findings.reportIf(Fact.established(), call.path(), RELEASED, call.method(), type);
        }
      }
    }
  }

  private @Nullable Element bufferLeftToBody(TreePath argument, Outline outline) {
    TreePath function =
        argument.getLeaf() instanceof MemberReferenceTree ? helperOf(argument, outline) : argument;
    if (function == null) {
      return null;
    }
    return parametersOf(function).stream()
        .filter(parameter -> types.isBuffer(parameter.asType()))
        .filter(buffer -> leavesToBody(function, buffer, outline, new HashSet<>()))
        .findFirst()
        .orElse(null);
  }

  /** Follows {@code buffer} into the methods of this class that {@code function} passes it to. */
  private boolean leavesToBody(
      TreePath function, Element buffer, Outline outline, Set<Element> followed) {
    if (!followed.add(buffer)) {
      return false;
    }
    boolean found = false;
    for (TreePath use : Syntax.find(function, IdentifierTree.class::isInstance)) {
      if (!buffer.equals(program.element(use))) {
        continue;
      }
      if (isInBody(use, function)) {
        found = true;
      } else if (isRetainedAt(use)) {
        return false;
      } else {
        found |= helperLeavesToBody(use, outline, followed);
      }
    }
    return found;
  }

  private boolean helperLeavesToBody(TreePath argument, Outline outline, Set<Element> followed) {
    TreePath helper = helperOf(Syntax.callTaking(argument), outline);
    if (helper == null) {
      return false;
    }
    List<Element> parameters = parametersOf(helper);
    int index = Math.min(Syntax.argumentIndex(argument), parameters.size() - 1); // For varargs.
    return leavesToBody(helper, parameters.get(index), outline, followed);
  }

  private boolean isInBody(TreePath use, TreePath function) {
    for (TreePath step = use;
        !step.getLeaf().equals(function.getLeaf());
        step = step.getParentPath()) {
      Method taker =
          Syntax.isFunction(step.getLeaf()) ? program.method(Syntax.callTaking(step)) : null;
      if (taker != null && Library.isBuilder(taker)) {
        return true;
      }
    }
    return false;
  }

  /** Matches {@code retain(buffer)}, {@code buffer.retain()} and {@code frame.content().retain()}. */
  private boolean isRetainedAt(TreePath use) {
    TreePath on = Syntax.callOn(use);
    TreePath call = on != null ? on : Syntax.callTaking(use);
    Method method = program.method(call);
    return method != null && (LentBuffers.retains(method) || (on != null && isRetainedAt(on)));
  }

  private @Nullable TreePath helperOf(@Nullable TreePath call, Outline outline) {
    Method method = program.method(call);
    Body helper = method == null ? null : outline.methods.get(method.element());
    return helper == null ? null : helper.path;
  }

  private List<Element> parametersOf(TreePath function) {
    List<? extends VariableTree> declared = List.of();
    if (function.getLeaf() instanceof LambdaExpressionTree lambda) {
      declared = lambda.getParameters();
    } else if (function.getLeaf() instanceof MethodTree method) {
      declared = method.getParameters();
    }
    return declared.stream()
        .map(parameter -> requireNonNull(program.element(new TreePath(function, parameter))))
        .toList();
  }
}
