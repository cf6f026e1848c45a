package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.Place;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The unread failures of one scope's work whose futures have been garbage-collected. They are kept
 * for the scope's end, since the time of a collection must decide nothing.
 *
 * <p>An endless scope must not fill the heap with them. The failures that lie in one block are
 * abandoned together or not at all, so only the oldest can fail the scope. The rest are reported.
 */
@SuppressWarnings("GuardedBy")
final class CollectedFailures {
  private final Scope scope;
  // Baton holder only.
  private boolean thinningIsQueued;

  CollectedFailures(Scope scope) {
    this.scope = scope;
  }

  /** One collection finds many futures, and one walk of the tree does for them all. */
  void onCollected() {
    if (!thinningIsQueued) {
      thinningIsQueued = true;
      scope.loop.submit(Place.CALLBACK_THREAD, this::keepOnlyTheOldestOfEachBlock);
    }
  }

  private void keepOnlyTheOldestOfEachBlock() {
    thinningIsQueued = false;
    List<Throwable> surplus = new ArrayList<>();
    synchronized (scope.loop.lock) {
      List<UnreadOutcome> kept = kept();
      Map<Member, Node> blocks = kept.size() < 2 ? Map.of() : blocksOfFailures();
      Map<Object, UnreadOutcome> oldest = new HashMap<>();
      for (UnreadOutcome entry : kept) {
        Object block = entry.failsItsScope() ? blocks.get(entry) : scope;
        UnreadOutcome older = oldest.putIfAbsent(block, entry);
        if (older != null) {
          entry.close();
          if (entry.error() != older.error()) {
            surplus.add(requireNonNull(entry.error()));
          }
        }
      }
    }
    surplus.forEach(scope.body.unread()::report);
  }

  /** Reports those that the scope has ended without throwing. */
  void reportTheRest() {
    List<UnreadOutcome> rest;
    synchronized (scope.loop.lock) {
      rest = kept();
      rest.forEach(UnreadOutcome::close);
    }
    rest.stream().map(UnreadOutcome::error).distinct().forEach(scope.body.unread()::report);
  }

  /** Oldest first. */
  private List<UnreadOutcome> kept() {
    return scope.body.unread().failures().stream()
        .filter(entry -> entry.isKeptBy(scope))
        .toList();
  }

  /** Returns the end of the innermost bracket around each failure, if that is inside the body's. */
  private Map<Member, Node> blocksOfFailures() {
    Map<Member, Node> blocks = new HashMap<>();
    ArrayDeque<Node> ends = new ArrayDeque<>();
    Node last = scope.body.node.after();
    for (Node node = scope.body.node.next(); node != last; node = node.next()) {
      if (node == ends.peek()) {
        ends.pop();
      } else if (node.hasBracket()) {
        ends.push(node.end());
      } else if (node.member instanceof UnreadOutcome && !ends.isEmpty()) {
        blocks.put(node.member, ends.element());
      }
    }
    return blocks;
  }
}
