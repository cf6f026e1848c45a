package dev.loopbridge.lint;

import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import java.util.List;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/**
 * Finds a builder's body that reads a lent buffer, which an operator's function was given. The
 * function returns before the body starts, and the buffer is released in between.
 */
final class BufferInBody implements Rule {
  private static final Fault RELEASED = Fault.likely(
      "A body reads the %s that %s passes to its function, but starts after reactor-netty has"
          + " released it. Turn it into a byte[] or a String before the builder, or read the source"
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
        Element buffer = bufferReadLate(Syntax.unwrap(argument), outline);
        if (buffer != null && lent.areReceivedBy(source)) {
          String type = Names.simple(Names.of(types.bufferIn(buffer.asType())));
          findings.reportIf(Fact.established(), call.path(), RELEASED, type, call.method());
        }
      }
    }
  }

  /** Returns the parameter of a lambda, or of a method of this class, that a body reads. */
  private @Nullable Element bufferReadLate(TreePath argument, Outline outline) {
    TreePath function = argument;
    List<? extends Tree> parameters = List.of();
    Method referred =
        argument.getLeaf() instanceof MemberReferenceTree ? program.method(argument) : null;
    Body helper = referred == null ? null : outline.methods.get(referred.element());
    if (helper != null && helper.path.getLeaf() instanceof MethodTree method) {
      function = helper.path;
      parameters = method.getParameters();
    } else if (argument.getLeaf() instanceof LambdaExpressionTree lambda) {
      parameters = lambda.getParameters();
    }
    for (Tree declaration : parameters) {
      Element parameter = program.element(new TreePath(function, declaration));
      if (parameter != null
          && types.isBuffer(parameter.asType())
          && BufferUses.isReadLate(parameter, function, program, outline)) {
        return parameter;
      }
    }
    return null;
  }
}
