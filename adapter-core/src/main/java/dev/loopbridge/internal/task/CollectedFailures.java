package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.RunOn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The unread failures of one scope's work whose futures have been garbage-collected. They are kept
 * for the scope's end, since the time of a collection must decide nothing.
 *
 * <p>An endless scope must not fill the heap with them. The failures that lie in one block are
 * abandoned together or not at all, so only the oldest can fail the scope. The rest are reported.
 */
final class CollectedFailures {
  private final Scope scope;
  private final UnreadOutcomes unread;
  // Baton holder only.
  private boolean thinningIsQueued;

  CollectedFailures(Scope scope) {
    this.scope = scope;
    this.unread = scope.body.unread();
  }

  /** One collection finds many futures, and one walk of the tree does for them all. */
  void thinLater() {
    if (!thinningIsQueued) {
      thinningIsQueued = true;
      scope.loop.submit(RunOn.CALLBACK_THREAD, this::keepOnlyTheOldestOfEachBlock);
    }
  }

  private void keepOnlyTheOldestOfEachBlock() {
    thinningIsQueued = false;
    List<Throwable> surplus = new ArrayList<>();
    synchronized (scope.loop.tree) {
      Map<Member, @Nullable Member> blocks = scope.loop.tree.parentsInside(scope.body.node);
      Map<@Nullable Object, UnreadOutcome> oldest = new HashMap<>();
      for (UnreadOutcome outcome : oldestFirst()) {
        Object block = outcome.canFailItsScope() ? blocks.get(outcome) : scope;
        UnreadOutcome older = oldest.putIfAbsent(block, outcome);
        if (older != null) {
          outcome.close();
          if (outcome.error() != older.error()) {
            surplus.add(requireNonNull(outcome.error()));
          }
        }
      }
    }
    surplus.forEach(unread::report);
  }

  /** Reports those that the scope has ended without throwing. */
  void reportTheRest() {
    List<UnreadOutcome> rest = oldestFirst();
    rest.forEach(UnreadOutcome::close);
    rest.stream().map(UnreadOutcome::error).distinct().forEach(unread::report);
  }

  private List<UnreadOutcome> oldestFirst() {
    return unread.failures().stream().filter(outcome -> outcome.isKeptBy(scope)).toList();
  }
}
