package dev.loopbridge.lint;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * Something that may turn out to be true, such as "this method suspends". Once it holds it always
 * does, so the order in which javac takes the classes cannot change what is found.
 */
final class Fact {
  private boolean holds;

  // Both are emptied when the fact comes to hold.
  private final List<Fact> consequences = new ArrayList<>();
  private final List<Runnable> actions = new ArrayList<>();

  static Fact established() {
    Fact fact = new Fact();
    fact.holds = true;
    return fact;
  }

  /** Returns whether this is known so far. */
  boolean holds() {
    return holds;
  }

  void implies(Fact consequence) {
    if (holds) {
      consequence.establish();
    } else if (!consequence.holds) {
      consequences.add(consequence);
    }
  }

  /** Runs {@code action} once this holds, which may be now or never. */
  void then(Runnable action) {
    if (holds) {
      action.run();
    } else {
      actions.add(action);
    }
  }

  void establish() {
    Queue<Fact> due = new ArrayDeque<>(); // Not recursion: a chain of calls can be of any length.
    for (Fact fact = this; fact != null; fact = due.poll()) {
      fact.holds = true;
      due.addAll(fact.consequences);
      fact.consequences.clear();
      fact.actions.forEach(Runnable::run);
      fact.actions.clear();
    }
  }
}
