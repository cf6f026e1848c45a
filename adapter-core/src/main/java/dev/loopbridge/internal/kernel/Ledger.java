package dev.loopbridge.internal.kernel;

import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The failures, and the values in need of discarding, that nobody has read so far. Each entry is
 * closed exactly once: by a reader, by the scope that it fails, when the ledger's last task has
 * ended, or when its cell is collected.
 */
public final class Ledger {
  final Loop loop;
  private final @Nullable Consumer<Throwable> dropped;

  // Under the loop's lock. A shared loop's own ledger outlives its tasks until the loop closes.
  private boolean endsWithLastTask;
  private boolean hasOrphans;
  int liveWork;
  // Written under the loop's lock. Null until needed, which for most subscriptions is never.
  private volatile @Nullable Set<Entry> entries;

  // Any thread sets it.
  private volatile boolean hasReported;

  /** Creates the ledger of a subscription, or, without {@code dropped}, of a whole loop. */
  public Ledger(Loop loop, @Nullable Consumer<Throwable> dropped) {
    this.loop = loop;
    this.dropped = dropped;
    this.endsWithLastTask = dropped != null;
  }

  /** Gives {@code error} to the exception handler, from any thread. */
  public void report(Throwable error) {
    hasReported = true;
    loop.runOrSubmit(Place.CALLBACK_THREAD, () -> handle(error));
  }

  /** Runs {@code action} once the exception handler has been given all that was reported. */
  void afterReports(Runnable action) {
    if (hasReported) {
      loop.submit(Place.CALLBACK_THREAD, action);
    } else {
      action.run();
    }
  }

  private void handle(Throwable error) {
    Consumer<Throwable> handler = loop.exceptionHandler;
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

  /** Under the loop's lock. */
  @Nullable
  Entry enterFailure(Cell<?> cell, Throwable error) {
    boolean goesToScope = cell instanceof Fiber<?> fiber && fiber.scope != null;
    return goesToScope || loop.model.isCancelledError(error)
        ? null
        : enter(new Entry(cell, error, null));
  }

  /** Under the loop's lock. */
  @Nullable
  Entry enterValue(Cell<?> cell, Object value, @Nullable Consumer<Object> discarder) {
    return discarder == null ? null : enter(new Entry(cell, null, () -> discarder.accept(value)));
  }

  private Entry enter(Entry entry) {
    Set<Entry> open = entries;
    if (open == null) {
      open = new LinkedHashSet<>();
      entries = open;
    }
    open.add(entry);
    return entry;
  }

  /** Under the loop's lock: whether a watcher is about to look at an outcome of {@code scope}. */
  boolean awaitsWatchers(Scope scope) {
    return entries != null
        && entries.stream().anyMatch(entry -> entry.scope == scope && entry.delaying > 0);
  }

  /** Closes the entries of other tasks that failed with the very exception that was delivered. */
  public void claimAll(Throwable delivered) {
    synchronized (loop.ring) {
      if (entries != null) {
        entries.stream().filter(entry -> entry.error == delivered).toList().forEach(Entry::claim);
      }
    }
  }

  /** Under the loop's lock. */
  boolean needsSettling() {
    return (endsWithLastTask || hasOrphans)
        && liveWork == 0
        && entries != null
        && !entries.isEmpty();
  }

  void close() {
    synchronized (loop.ring) {
      endsWithLastTask = true;
    }
    settleIfEnded();
  }

  /** Reports and discards what is left, if no task is. On a thread of the loop. */
  void settleIfEnded() {
    if (entries == null) {
      return;
    }
    List<Entry> unread = new ArrayList<>();
    synchronized (loop.ring) {
      if (needsSettling()) {
        entries.stream()
            .filter(entry -> entry.watchers == 0 && (endsWithLastTask || entry.orphan))
            .forEach(unread::add);
        unread.forEach(Entry::claim);
        hasOrphans = entries.stream().anyMatch(entry -> entry.orphan);
      }
    }
    Set<Throwable> reported = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Entry entry : unread) {
      if (entry.error == null || reported.add(entry.error)) {
        entry.giveUp();
      }
    }
  }

  /** Looks again at all that the end of a piece of work, or of a watch, may have decided. */
  void review(@Nullable Scope scope) {
    if (scope != null) {
      scope.advance();
    }
    settleIfEnded();
    loop.endIfDrained();
  }

  /** Holds the outcome but not its cell, which must stay collectable. */
  final class Entry {
    private final @Nullable Scope scope;
    private final @Nullable Throwable error;
    private final @Nullable Runnable discard;

    // Under the loop's lock.
    private int watchers;
    /** Those of the watchers that the scope's last signal waits for. */
    private int delaying;

    private boolean orphan;
    private Cleaner.@Nullable Cleanable cleanable;
    // Written under the loop's lock.
    private volatile boolean closed;

    private Entry(Cell<?> cell, @Nullable Throwable error, @Nullable Runnable discard) {
      this.scope = cell.owner == null ? null : cell.owner.scope;
      this.error = error;
      this.discard = discard;
      if (error != null && scope != null) {
        scope.failures().add(this);
      }
      if (cell.orphan) {
        orphan();
      }
    }

    /** Under the loop's lock. Returns whether the last watcher of some kind has just left. */
    boolean count(Watcher watcher, int change) {
      boolean delays = error != null || watcher.claim != Watcher.Claim.VIEW;
      watchers += change;
      delaying += delays ? change : 0;
      return watchers == 0 || (delays && delaying == 0);
    }

    /** Under the loop's lock: closes this and returns its failure, unless that may yet be read. */
    @Nullable
    Throwable claimUnwatchedFailure() {
      if (watchers > 0) {
        return null;
      }
      claim();
      return error;
    }

    void claim() {
      if (closed) {
        return;
      }
      synchronized (loop.ring) {
        closed = true;
        excuse();
        if (entries != null) {
          entries.remove(this);
        }
        if (cleanable != null) {
          cleanable.clean();
        }
      }
    }

    void excuse() {
      synchronized (loop.ring) {
        if (error != null && scope != null) {
          scope.failures().remove(this);
        }
      }
    }

    /** Under the loop's lock. */
    void orphan() {
      orphan = true;
      hasOrphans = true;
    }

    /** Called when no watcher is left to read the outcome. */
    void unwatched(Cell<?> cell) {
      boolean decisive;
      synchronized (loop.ring) {
        if (!closed && cleanable == null) {
          cleanable = Collector.CLEANER.register(cell, this::collected);
        }
        decisive = (scope != null && scope.isJudging()) || needsSettling();
      }
      if (decisive) {
        loop.submit(Place.CALLBACK_THREAD, () -> review(scope));
      }
    }

    private void collected() {
      synchronized (loop.ring) {
        // One such failure waits to fail its subscription. An endless body must not hoard more.
        if (closed || (scope != null && scope.keepsCollected(this))) {
          return;
        }
        claim();
      }
      loop.submit(Place.CALLBACK_THREAD, this::giveUp);
    }

    private void giveUp() {
      if (error != null) {
        report(error);
      } else if (discard != null) {
        discard.run();
      }
    }
  }

  /** Its thread starts with the first outcome that nobody is waiting for. */
  private static final class Collector {
    static final Cleaner CLEANER = Cleaner.create();
  }
}
