package dev.loopbridge.lint;

import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.InstanceOfTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/** Follows one buffer through its views, local variables and the methods of its class. */
final class BufferUses {
  // spotless:off
  /** These methods return an object that shares the memory of their receiver. */
  private static final Set<String> VIEWS = Set.of(
      "asReadOnly", "content", "duplicate", "getPayload", "nioBuffer", "readSlice", "slice");

  /** These methods still work after a release. */
  private static final Set<String> READING_NO_BYTES = Set.of(
      "getType", "isFinalFragment", "recipient", "sender");
  // spotless:on

  private final Program program;
  private final Outline outline;
  private final Set<Element> followed = new HashSet<>();
  private boolean isReadInBody;
  private boolean isRetained;

  private BufferUses(Program program, Outline outline) {
    this.program = program;
    this.outline = outline;
  }

  /** Returns whether a builder's body reads {@code buffer}, and nothing retains it before that. */
  static boolean isReadLate(Element buffer, TreePath function, Program program, Outline outline) {
    BufferUses uses = new BufferUses(program, outline);
    uses.follow(buffer, function);
    return uses.isReadInBody && !uses.isRetained;
  }

  private void follow(@Nullable Element variable, TreePath function) {
    if (variable == null || !followed.add(variable)) {
      return;
    }
    for (TreePath name : Syntax.find(function, IdentifierTree.class::isInstance)) {
      if (variable.equals(program.element(name))) {
        onUse(name, function);
      }
    }
  }

  private void onUse(TreePath buffer, TreePath function) {
    TreePath call = Syntax.callOn(buffer);
    Method called = program.method(call);
    if (isInBody(buffer, function)) {
      isReadInBody |= called == null || !READING_NO_BYTES.contains(called.name());
    } else if (call != null && called != null) {
      isRetained |= LentBuffers.retains(called);
      if (VIEWS.contains(called.name())) {
        onUse(call, function);
      }
    } else {
      follow(variableTaking(buffer), function);
      followIntoCall(buffer);
    }
  }

  private @Nullable Element variableTaking(TreePath value) {
    TreePath user = Syntax.widen(value).getParentPath();
    if (user.getLeaf() instanceof InstanceOfTree test
        && test.getPattern() instanceof BindingPatternTree binding) {
      return program.element(new TreePath(user, binding.getVariable()));
    }
    return user.getLeaf() instanceof VariableTree ? program.element(user) : null;
  }

  private void followIntoCall(TreePath argument) {
    Method method = program.method(Syntax.callTaking(argument));
    if (method == null) {
      return;
    }
    isRetained |= LentBuffers.retains(method);
    Body helper = outline.methods.get(method.element());
    List<? extends Element> parameters = method.element().getParameters();
    int index = Syntax.argumentIndex(argument);
    if (helper != null && index < parameters.size()) {
      follow(parameters.get(index), helper.path);
    }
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
}
