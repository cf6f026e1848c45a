package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.scheduler.Call;
import dev.loopbridge.internal.scheduler.Log;
import dev.loopbridge.internal.scheduler.Place;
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
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The outcomes of one subscription, or of one loop, that nobody has read; and where they go. */
public final class UnreadOutcomes {
  private static final Duration REMINDER = Duration.ofSeconds(10);

  final Loop loop;
  private final @Nullable Consumer<Throwable> dropped;

  /** A shared loop's own outcomes outlive its tasks, until the loop closes. */
  @GuardedBy("loop.lock")
  private boolean endsWithLastTask;

  @GuardedBy("loop.lock")
  private int liveWork;

  /** For each failure, how many scopes are ending with it. Their work may still throw it again. */
  @GuardedBy("loop.lock")
  private @Nullable IdentityHashMap<Throwable, Integer> failingScopes;

  // Written under the loop's lock. Null until needed, which for most subscriptions is never.
  private volatile @Nullable Index index;
  // Written under the loop's lock. Failures that the exception handler is yet to be given.
  private volatile int reportsUnderWay;
  // Written by the baton holder.
  private volatile @Nullable Call reminder;

  /** Under the loop's lock. Each but the first holds only entries that nobody is watching. */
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
    synchronized (loop.lock) {
      if (failingScopes != null && failingScopes.containsKey(error)) {
        return;
      }
      countReports(1);
    }
    loop.runOrSubmit(Place.CALLBACK_THREAD, () -> {
      countReports(-1);
      handle(error);
    });
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only ever written under the lock.
  private void countReports(int change) {
    synchronized (loop.lock) {
      reportsUnderWay += change;
    }
  }

  /** Runs {@code action} once the exception handler has been given all that was reported. */
  public void afterReports(Runnable action) {
    if (reportsUnderWay > 0) {
      loop.submit(Place.CALLBACK_THREAD, action);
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
    synchronized (loop.lock) {
      if (failingScopes == null) {
        failingScopes = new IdentityHashMap<>(1);
      }
      failingScopes.merge(
          failure, change, (count, more) -> count + more == 0 ? null : count + more);
    }
  }

  /** Closes the entries of other futures that failed with the very exception that was delivered. */
  @SuppressWarnings("GuardedBy")
  public void markAllRead(Throwable delivered) {
    synchronized (loop.lock) {
      Index open = index;
      if (open != null) {
        List.copyOf(open.byFailure.getOrDefault(delivered, Set.of())).forEach(UnreadOutcome::close);
      }
    }
  }

  @GuardedBy("loop.lock")
  void countWork(int change) {
    liveWork += change;
  }

  @GuardedBy("loop.lock")
  private Index index() {
    Index open = index;
    if (open == null) {
      open = new Index();
      index = open;
    }
    return open;
  }

  @GuardedBy("loop.lock")
  void add(UnreadOutcome entry) {
    if (entry.isFailure()) {
      index()
          .byFailure
          .computeIfAbsent(entry.error(), error -> new HashSet<>(2))
          .add(entry);
    }
  }

  @GuardedBy("loop.lock")
  void remove(UnreadOutcome entry) {
    index().byFailure.computeIfPresent(entry.error(), (error, entries) -> {
      entries.remove(entry);
      return entries.isEmpty() ? null : entries;
    });
  }

  @GuardedBy("loop.lock")
  void file(UnreadOutcome entry, boolean unwatched, boolean orphan, boolean toLog) {
    Index open = index();
    keepIn(open.unwatched, entry, unwatched);
    keepIn(open.orphans, entry, orphan);
    if (toLog) {
      open.toLog.computeIfAbsent(entry, fresh -> loop.clock.after(REMINDER));
    } else {
      open.toLog.remove(entry);
    }
  }

  static void keepIn(Set<UnreadOutcome> set, UnreadOutcome entry, boolean belongs) {
    if (belongs) {
      set.add(entry);
    } else {
      set.remove(entry);
    }
  }

  /** Returns the failures that nobody is about to read. */
  @GuardedBy("loop.lock")
  List<UnreadOutcome> failures() {
    Index open = index;
    return open == null
        ? List.of()
        : open.unwatched.stream().filter(UnreadOutcome::isFailure).toList();
  }

  @GuardedBy("loop.lock")
  boolean needsSettling() {
    return !dueToSettle().isEmpty();
  }

  @GuardedBy("loop.lock")
  private Set<UnreadOutcome> dueToSettle() {
    Index open = index;
    if (open == null || liveWork > 0) {
      return Set.of();
    }
    return endsWithLastTask ? open.unwatched : open.orphans;
  }

  void close() {
    synchronized (loop.lock) {
      endsWithLastTask = true;
    }
    settleIfEnded();
  }

  /** Reports and discards what is left, if no task is. On a thread of the loop. */
  @SuppressWarnings("GuardedBy")
  void settleIfEnded() {
    if (index == null) {
      return;
    }
    List<Runnable> actions = new ArrayList<>(0);
    synchronized (loop.lock) {
      if (needsSettling()) {
        Set<Throwable> reported = Collections.newSetFromMap(new IdentityHashMap<>());
        for (UnreadOutcome entry : List.copyOf(dueToSettle())) {
          Runnable discard = entry.close();
          Throwable error = entry.error();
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

  /** Looks again at all that the end of a piece of work, or of a watch, may have decided. */
  void review(@Nullable Scope scope) {
    if (scope != null) {
      scope.advance();
    }
    settleIfEnded();
    loop.endIfDrained();
  }

  /** Keeps a timer for as long as a failure is unread and its owner's work goes on. */
  void reviewReminder() {
    if ((nextReminder() != null) != (reminder != null)) {
      loop.runOrSubmit(Place.ANYWHERE, this::resetReminder);
    }
  }

  private @Nullable Long nextReminder() {
    synchronized (loop.lock) {
      Index open = index;
      return open == null || liveWork == 0 || open.toLog.isEmpty()
          ? null
          : open.toLog.values().iterator().next();
    }
  }

  private void resetReminder() {
    Call earlier = reminder;
    if (earlier != null) {
      earlier.cancel();
    }
    Long time = nextReminder();
    reminder = time == null ? null : loop.scheduleCheck(time, this::remind);
  }

  @SuppressWarnings("GuardedBy")
  private void remind() {
    List<UnreadOutcome> overdue;
    synchronized (loop.lock) {
      long now = loop.clock.now();
      overdue = index().toLog.entrySet().stream()
          .takeWhile(entry -> entry.getValue() <= now)
          .map(Map.Entry::getKey)
          .toList();
      overdue.forEach(UnreadOutcome::noteLogged);
    }
    resetReminder();
    for (UnreadOutcome entry : overdue) {
      Log.warn(
          "Nobody has read the failure of " + entry.description() + " for ten seconds, and its"
              + " owner still runs. Await it, or start it in a task group.",
          requireNonNull(entry.error()));
    }
  }
}
