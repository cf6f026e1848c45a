package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One line of a task dump. */
public sealed interface WorkView {
  /**
   * A task, or work that needs no thread.
   *
   * @param depth how many pieces of live work it lies inside
   * @param ownership who owns it, in words
   */
  record Live(FutureState<?> work, int depth, String ownership) implements WorkView {}

  /** A failure that nobody has read, and nobody is about to. */
  record Unread(String description, Throwable error) implements WorkView {}

  /** Describes the work of {@code loop} as it is now, in the order of its tree. */
  static List<WorkView> of(Loop loop) {
    List<WorkView> views = new ArrayList<>();
    Set<UnreadOutcomes> unread = new LinkedHashSet<>(Set.of(loop.unread));
    Map<@Nullable Member, Integer> depthsInside = new HashMap<>();
    synchronized (loop.tree) {
      loop.tree.parentsInside(loop.tree.root).forEach((member, parent) -> {
        int depth = depthsInside.getOrDefault(parent, 0);
        if (member instanceof Work<?> work) {
          views.add(new Live(work, depth++, work.describeOwnership()));
          unread.add(work.unread());
        }
        depthsInside.put(member, depth);
      });
    }
    unread.stream()
        .flatMap(outcomes -> outcomes.failures().stream())
        .filter(failure -> !failure.isGathered())
        .forEach(failure ->
            views.add(new Unread(failure.description(), requireNonNull(failure.error()))));
    return views;
  }
}
