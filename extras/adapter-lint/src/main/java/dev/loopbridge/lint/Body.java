package dev.loopbridge.lint;

import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A method, a lambda, a method reference, or the initialisers of a class. A lambda that runs
 * {@linkplain Place#INLINE inline} is not a body, but a part of the one around it.
 */
final class Body {
  final TreePath path;
  final Place place;
  final Behaviour behaviour;

  /** The method that this function is passed to, and that will run it. */
  final @Nullable Method passedTo;

  /** Holds if this body is suspending code, or is nested in suspending code. */
  final Fact checked = new Fact();

  /** The calls in this body that may suspend. Only {@link OutlineScanner} adds to the list. */
  final List<Suspension> suspensions = new ArrayList<>();

  Body(
      TreePath path,
      Place place,
      Behaviour behaviour,
      @Nullable Method passedTo,
      @Nullable Body enclosing) {
    this.path = path;
    this.place = place;
    this.behaviour = behaviour;
    this.passedTo = passedTo;
    if (place == Place.COROUTINE) {
      behaviour.inCoroutine().establish();
    } else if (place == Place.LOOP_CALLBACK) {
      behaviour.onLoop().establish();
    } else if (place == Place.UNKNOWN) {
      behaviour.suspends().implies(behaviour.inCoroutine());
    }
    behaviour.inCoroutine().implies(behaviour.onLoop());
    behaviour.onLoop().implies(checked);
    if (enclosing != null) {
      enclosing.checked.implies(checked);
    }
  }

  /** Returns whether a cancel can reach this body's calls. */
  boolean canBeCancelled() {
    return !place.forbidsSuspending() && !Library.is(passedTo, "uncancellable");
  }

  /** Returns a fact that holds if a call inside {@code tree} can throw a cancel. */
  Fact throwsCancelIn(Tree tree) {
    Fact any = new Fact();
    for (Suspension suspension : suspensions) {
      if (Syntax.isInside(suspension.path(), tree)) {
        suspension.behaviour().throwsCancel().implies(any);
      }
    }
    return any;
  }

  /** Returns {@code inner} and the trees around it inside this body, from the inside out. */
  List<TreePath> outwardFrom(TreePath inner) {
    List<TreePath> steps = new ArrayList<>();
    for (TreePath step = inner;
        !step.getLeaf().equals(path.getLeaf());
        step = step.getParentPath()) {
      steps.add(step);
    }
    return steps;
  }
}
