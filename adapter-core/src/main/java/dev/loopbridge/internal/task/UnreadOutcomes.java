package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.scheduler.Action;
import dev.loopbridge.internal.scheduler.Log;
import dev.loopbridge.internal.scheduler.RunOn;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The outcomes of one subscription, or of one loop, that nobody has read; and where they go. */
public final class UnreadOutcomes {
  private static final Duration REMINDER = Duration.ofSeconds(10);

  final Loop loop;
  private final @Nullable Consumer<Throwable> dropped;

  /** False for a shared loop's own outcomes, which can be read until that loop closes. */
  @GuardedBy("loop.tree")
  private boolean endsWithLastTask;

  @GuardedBy("loop.tree")
  private int liveWork;

  /** The failures that scopes are ending with, counted. Their work may throw the same one again. */
  @GuardedBy("loop.tree")
  private @Nullable IdentityHashMap<Throwable, Integer> failingScopes;

  // Written under the loop's lock. Null until needed, which for most subscriptions is never.
  private volatile @Nullable Index index;
  /** How many failures the exception handler is yet to be given. */
  private final AtomicInteger reportsUnderWay = new AtomicInteger();
  // Written by the baton holder.
  private volatile @Nullable Action reminder;

  /** Under the loop's lock. All but {@code byFailure} hold only outcomes that nobody is watching. */
  private static final class Index {
    final IdentityHashMap<Throwable, Set<UnreadOutcome>> byFailure = new IdentityHashMap<>();
    final Set<UnreadOutcome> unwatched = new LinkedHashSet<>();
    final Set<UnreadOutcome> orphans = new LinkedHashSet<>();
    /** Failures, each with the time at which to log it. */
    final Map<UnreadOutcome, Long> toLog = new LinkedHashMap<>();
  }

  /** Creates those of a subscription, or, without {@code dropped}, of a whole loop. */
  public UnreadOutcomes(Loop loop, @Nullable Consumer<Throwable> dropped) {
    this.loop = loop;
    this.dropped = dropped;
    this.endsWithLastTask = dropped != null;
  }

  /** Gives {@code error} to the exception handler, from any thread, unless a scope will throw it. */
  public void report(Throwable error) {
    synchronized (loop.tree) {
      if (failingScopes != null && failingScopes.containsKey(error)) {
        return;
      }
      reportsUnderWay.incrementAndGet();
    }
    loop.runOrSubmit(RunOn.CALLBACK_THREAD, () -> {
      reportsUnderWay.decrementAndGet();
      handle(error);
    });
  }

  /** Runs {@code action} once the exception handler has been given all that was reported. */
  public void afterReports(Runnable action) {
    if (reportsUnderWay.get() > 0) {
      loop.submit(RunOn.CALLBACK_THREAD, action);
    } else {
      action.run();
    }
  }

  private void handle(Throwable error) {
    Consumer<Throwable> handler = loop.exceptionHandler();
    try {
      if (handler != null) {
        handler.accept(error);
      } else if (dropped != null) {
        dropped.accept(error);
      } else {
        Log.unhandled(error);
      }
    } catch (Throwable fromHandler) {
      Log.unhandled(error);
      if (fromHandler != error) {
        Log.unhandled(fromHandler);
      }
    }
  }

  void countFailingScopes(Throwable failure, int change) {
    synchronized (loop.tree) {
      if (failingScopes == null) {
        failingScopes = new IdentityHashMap<>(1);
      }
      failingScopes.merge(
          failure, change, (count, more) -> count + more == 0 ? null : count + more);
    }
  }

  /** Closes the outcomes of other futures that failed with the very exception that was delivered. */
  public void markAllRead(Throwable delivered) {
    synchronized (loop.tree) {
      Index open = index;
      if (open != null) {
        List.copyOf(open.byFailure.getOrDefault(delivered, Set.of())).forEach(UnreadOutcome::close);
      }
    }
  }

  @GuardedBy("loop.tree")
  void countWork(int change) {
    liveWork += change;
  }

  @GuardedBy("loop.tree")
  private Index index() {
    Index open = index;
    if (open == null) {
      open = new Index();
      index = open;
    }
    return open;
  }

  void add(UnreadOutcome outcome) {
    synchronized (loop.tree) {
      if (outcome.isFailure()) {
        index()
            .byFailure
            .computeIfAbsent(outcome.error(), error -> new HashSet<>(2))
            .add(outcome);
      }
    }
  }

  void remove(UnreadOutcome outcome) {
    synchronized (loop.tree) {
      index().byFailure.computeIfPresent(outcome.error(), (error, outcomes) -> {
        outcomes.remove(outcome);
        return outcomes.isEmpty() ? null : outcomes;
      });
    }
  }

  void update(UnreadOutcome outcome, boolean unwatched, boolean orphan, boolean toLog) {
    synchronized (loop.tree) {
      Index open = index();
      keepIn(open.unwatched, outcome, unwatched);
      keepIn(open.orphans, outcome, orphan);
      if (toLog) {
        open.toLog.computeIfAbsent(outcome, fresh -> loop.clock.after(REMINDER));
      } else {
        open.toLog.remove(outcome);
      }
    }
  }

  private static void keepIn(Set<UnreadOutcome> set, UnreadOutcome outcome, boolean belongs) {
    if (belongs) {
      set.add(outcome);
    } else {
      set.remove(outcome);
    }
  }

  /** Returns the failures that nobody is about to read, oldest first. */
  List<UnreadOutcome> failures() {
    synchronized (loop.tree) {
      Index open = index;
      return open == null
          ? List.of()
          : open.unwatched.stream().filter(UnreadOutcome::isFailure).toList();
    }
  }

  boolean needsSettling() {
    return index != null && !dueToSettle().isEmpty();
  }

  private Set<UnreadOutcome> dueToSettle() {
    synchronized (loop.tree) {
      if (liveWork > 0) {
        return Set.of();
      }
      return endsWithLastTask ? index().unwatched : index().orphans;
    }
  }

  void onLoopClosed() {
    synchronized (loop.tree) {
      endsWithLastTask = true;
    }
    settleIfNoWorkIsLeft();
  }

  /** Reports or discards the outcomes that nobody can read any more. On a thread of the loop. */
  void settleIfNoWorkIsLeft() {
    if (index == null) {
      return;
    }
    List<Runnable> actions = new ArrayList<>(0);
    synchronized (loop.tree) {
      if (needsSettling()) {
        Set<Throwable> reported = Collections.newSetFromMap(new IdentityHashMap<>());
        for (UnreadOutcome outcome : List.copyOf(dueToSettle())) {
          Runnable discard = outcome.close();
          Throwable error = outcome.error();
          if (error == null) {
            actions.add(requireNonNull(discard));
          } else if (reported.add(error)) {
            actions.add(() -> report(error));
          }
        }
      }
    }
    actions.forEach(Runnable::run);
    reviewReminder();
  }

  /** As {@link #review}, from any thread. */
  void reviewLater(@Nullable Scope scope) {
    loop.submit(RunOn.CALLBACK_THREAD, () -> review(scope));
  }

  /** Looks again at all that the end of a piece of work, or of a watch, may have decided. */
  void review(@Nullable Scope scope) {
    if (scope != null) {
      scope.advance();
    }
    settleIfNoWorkIsLeft();
    loop.endIfDrained();
  }

  /** Keeps a timer for as long as a failure is unread and its owner's work goes on. */
  void reviewReminder() {
    if ((nextReminder() != null) != (reminder != null)) {
      loop.runOrSubmit(RunOn.ANY_THREAD, this::resetReminder);
    }
  }

  private @Nullable Long nextReminder() {
    synchronized (loop.tree) {
      Index open = index;
      return open == null || liveWork == 0 || open.toLog.isEmpty()
          ? null
          : open.toLog.values().iterator().next();
    }
  }

  private void resetReminder() {
    Action earlier = reminder;
    if (earlier != null) {
      earlier.cancel();
    }
    Long time = nextReminder();
    reminder = time == null ? null : loop.scheduleInternal(time, this::remind);
  }

  private void remind() {
    List<UnreadOutcome> overdue;
    synchronized (loop.tree) {
      long now = loop.clock.now();
      overdue = index().toLog.entrySet().stream()
          .takeWhile(entry -> entry.getValue() <= now)
          .map(Map.Entry::getKey)
          .toList();
      overdue.forEach(UnreadOutcome::markLogged);
    }
    resetReminder();
    for (UnreadOutcome outcome : overdue) {
      Log.warn(
          "Nobody has read the failure of " + outcome.description() + " for ten seconds, and its"
              + " owner still runs. Await it, or start it in a task group.",
          requireNonNull(outcome.error()));
    }
  }
}
