package dev.loopbridge.lint;

import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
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

  /** Holds if this body, or one around it, is suspending code or a plain transactional method. */
  final Fact checked = new Fact();

  /** Holds if {@link Behaviour#mayRunOnLoop} does, for this body or for one around it. */
  final Fact reachable = new Fact();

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
    behaviour.onLoop().implies(behaviour.mayRunOnLoop());
    behaviour.onLoop().implies(checked);
    behaviour.mayRunOnLoop().implies(reachable);
    // A form may drop a publisher on purpose, to show that MigrationCheck finds the difference.
    if (enclosing != null && place != Place.MIGRATION_CHECK) {
      enclosing.checked.implies(checked);
      enclosing.reachable.implies(reachable);
    }
  }

  /** Returns {@link #passedTo} as a message names it. */
  String passedToName() {
    return passedTo == null ? "" : passedTo.toString();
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

  /** Returns the {@code catch} clauses that an exception from {@code source} meets, in order. */
  List<TreePath> catchClausesAround(TreePath source) {
    List<TreePath> clauses = new ArrayList<>();
    for (TreePath step : outwardFrom(source)) {
      if (Syntax.parent(step) instanceof TryTree attempt
          && attempt.getBlock().equals(step.getLeaf())) {
        attempt
            .getCatches()
            .forEach(clause -> clauses.add(new TreePath(step.getParentPath(), clause)));
      }
    }
    return clauses;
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
