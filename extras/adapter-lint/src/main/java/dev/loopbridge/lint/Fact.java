package dev.loopbridge.lint;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * Something that may turn out to be true, such as "this method suspends". A fact never becomes
 * false again, so the findings do not depend on the order in which javac analyses classes.
 */
final class Fact {
  private boolean holds;

  // Both lists are emptied when the fact is established.
  private final List<Fact> consequences = new ArrayList<>();
  private final List<Runnable> actions = new ArrayList<>();

  static Fact established() {
    Fact fact = new Fact();
    fact.holds = true;
    return fact;
  }

  /** Returns whether this fact is established yet. A later class may still establish it. */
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

  /** Runs {@code action} when this fact is established, which may be now, later or never. */
  void whenEstablished(Runnable action) {
    if (holds) {
      action.run();
    } else {
      actions.add(action);
    }
  }

  void establish() {
    // A queue, since recursion would overflow the stack on a long chain of calls.
    Queue<Fact> queue = new ArrayDeque<>();
    for (Fact fact = this; fact != null; fact = queue.poll()) {
      fact.holds = true;
      queue.addAll(fact.consequences);
      fact.consequences.clear();
      fact.actions.forEach(Runnable::run);
      fact.actions.clear();
    }
  }
}
