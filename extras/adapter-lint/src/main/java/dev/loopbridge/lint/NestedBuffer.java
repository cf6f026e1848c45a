package dev.loopbridge.lint;

import com.sun.source.util.TreePath;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Finds a source whose items hold a lent buffer, where the bridge cannot see it to copy it. */
final class NestedBuffer implements Rule {
  private static final Fault NOT_COPIED = Fault.likely(
      "Each item that %s receives holds a %s inside another object, where the bridge cannot copy"
          + " it. reactor-netty releases the buffer before you can read it. Read the buffers"
          + " themselves, or copy them at the start of the chain, as with asByteArray().");

  private final Program program;
  private final BufferTypes types;

  NestedBuffer(Program program) {
    this.program = program;
    this.types = new BufferTypes(program);
  }

  @Override
  public void check(Outline outline, Findings findings) {
    LentBuffers lent = new LentBuffers(program, outline, types);
    for (Call call : outline.calls) {
      List<TreePath> arguments =
          Library.receivesItems(call.method()) ? Syntax.argumentPaths(call.path()) : List.of();
      if (!arguments.isEmpty()) {
        TreePath source = arguments.get(0);
        Element buffer = nestedBufferOf(source, outline);
        if (buffer != null && lent.mayComeFrom(source)) {
          findings.reportIf(
              Fact.established(), call.path(), NOT_COPIED, call.method(), buffer.getSimpleName());
        }
      }
    }
  }

  private @Nullable Element nestedBufferOf(TreePath source, Outline outline) {
    TypeMirror publisher = program.type(source);
    if (outline.assignments.valuesOf(source).stream().anyMatch(this::emitsWindows)) {
      return types.bufferEmittedBy(publisher);
    }
    TypeMirror item = types.itemOf(publisher);
    return item == null || types.isBuffer(item) ? null : types.bufferIn(item);
  }

  /** Unlike other publishers, a window or a group queues its items until it is subscribed to. */
  private boolean emitsWindows(TreePath source) {
    Method operator = program.method(source);
    return operator != null
        && Reactive.declares(operator)
        && (operator.name().startsWith("window") || operator.name().equals("groupBy"));
  }
}
