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

  /** The method that this is passed to. */
  final @Nullable Method taker;

  /** Holds if this is suspending code, or is written inside some. */
  final Fact checked = new Fact();

  /** The calls in this body that suspend, or may turn out to. Only the scanner adds. */
  final List<Suspension> suspensions = new ArrayList<>();

  Body(
      TreePath path,
      Place place,
      Behaviour behaviour,
      @Nullable Method taker,
      @Nullable Body enclosing) {
    this.path = path;
    this.place = place;
    this.behaviour = behaviour;
    this.taker = taker;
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
    return !place.forbidsSuspending() && !Library.is(taker, "uncancellable");
  }

  /** Returns a fact that holds if a call inside {@code tree} can throw a cancel. */
  Fact cancellableIn(Tree tree) {
    Fact any = new Fact();
    for (Suspension suspension : suspensions) {
      if (Syntax.isInside(suspension.path(), tree)) {
        suspension.behaviour().cancellable().implies(any);
      }
    }
    return any;
  }

  /** Returns {@code inner} and the trees around it, from the inside out, up to this body's own. */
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
