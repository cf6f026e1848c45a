package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.scheduler.Place;
import dev.loopbridge.internal.scheduler.TimerThread;
import java.lang.ref.Cleaner;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A failure, or a value in need of discarding, that nobody has read so far. It is closed exactly
 * once: by a reader, by the scope that it fails, when the last task that might read it has ended,
 * or after its future is collected. So it must not refer to that future.
 */
final class UnreadOutcome implements Member {
  private static final long RETRY = TimeUnit.SECONDS.toNanos(1);

  private final Loop loop;
  private final UnreadOutcomes book;
  private final @Nullable Throwable error;
  private final String description;

  @GuardedBy("loop.lock")
  private @Nullable Runnable discard;

  /** The scope whose last signal waits for the watchers. */
  @GuardedBy("loop.lock")
  private @Nullable Scope scope;

  /** Whether this fails that scope if it stays unread. */
  @GuardedBy("loop.lock")
  private boolean counts;

  @GuardedBy("loop.lock")
  private boolean ofDaemon;

  /** Where the failed work stood in the tree, for a timeout around it to find. */
  @GuardedBy("loop.lock")
  private @Nullable Node node;

  @GuardedBy("loop.lock")
  private int watchers;

  @GuardedBy("loop.lock")
  private boolean orphan;

  @GuardedBy("loop.lock")
  private boolean logged;

  @GuardedBy("loop.lock")
  private boolean collected;

  @GuardedBy("loop.lock")
  private Cleaner.@Nullable Cleanable cleanable;

  // Written under the loop's lock.
  private volatile boolean closed;

  UnreadOutcome(
      UnreadOutcomes book,
      @Nullable Throwable error,
      @Nullable Runnable discard,
      String description) {
    this.loop = book.loop;
    this.book = book;
    this.error = error;
    this.discard = discard;
    this.description = description;
  }

  boolean isFailure() {
    return error != null;
  }

  boolean isOpen() {
    return !closed;
  }

  @Nullable
  Throwable error() {
    return error;
  }

  String description() {
    return description;
  }

  /** Makes this the outcome of work of {@code owner}, which stood at {@code place}. */
  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  void account(Owner owner, @Nullable Node place, boolean abandoned, boolean daemon) {
    scope = owner instanceof Scope live && !live.hasEnded() ? live : null;
    counts = scope != null && error != null && !abandoned;
    ofDaemon = daemon;
    if (counts && place != null) {
      node = new Node(this);
      node.linkBefore(place);
    }
  }

  /** As {@link #account}, for a failure that is passed on from {@code origin}. */
  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  void accountLike(@Nullable UnreadOutcome origin, Owner owner) {
    if (origin != null && origin.scope == owner && !origin.closed) {
      account(owner, origin.node, !origin.counts, false);
    } else {
      account(owner, null, false, false);
    }
  }

  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  void open() {
    book.add(this);
    refile();
  }

  @GuardedBy("loop.lock")
  boolean belongsToOwnerOf(TaskState<?> reader) {
    return reader.loop == loop && reader.owner() == scope;
  }

  @GuardedBy("loop.lock")
  boolean failsItsScope() {
    return counts;
  }

  /** Returns whether this has outlived its future. A daemon's is about to fail the scope anyway. */
  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  boolean isKeptBy(Scope keeper) {
    return collected && scope == keeper && (!(ofDaemon && counts) || keeper.hasEnded());
  }

  /** Returns false if there is nothing left to watch. */
  @GuardedBy("loop.lock")
  boolean addWatcher(boolean delaysOwner) {
    if (!closed) {
      count(1, delaysOwner);
    }
    return !closed;
  }

  /** Returns whether somebody may have been waiting for this watcher to leave. */
  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  boolean removeWatcher(boolean delaysOwner) {
    count(-1, delaysOwner);
    return watchers == 0 || (delaysOwner && scope != null && !scope.hasWatchers());
  }

  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  private void count(int change, boolean delaysOwner) {
    watchers += change;
    if (delaysOwner && scope != null) {
      scope.countWatchers(change);
    }
    refile();
  }

  /** Keeps this in those sets of its book and its scope that it belongs in, and in no other. */
  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  private void refile() {
    boolean unwatched = !closed && watchers == 0;
    book.file(this, unwatched, unwatched && orphan, unwatched && error != null && !logged);
    if (scope != null && error != null) {
      scope.file(this, unwatched && counts, ofDaemon);
    }
    if (node != null && !counts) {
      node.unlink();
      node = null;
    }
  }

  void markRead() {
    if (!closed) {
      synchronized (loop.lock) {
        close();
      }
      reviewReminder();
    }
  }

  /** Returns what would have discarded the value. */
  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  @Nullable
  Runnable close() {
    Runnable pending = discard;
    if (!closed) {
      closed = true;
      counts = false;
      discard = null;
      book.remove(this);
      refile();
      forgetScopeIfOver();
      if (cleanable != null) {
        cleanable.clean();
      }
    }
    return pending;
  }

  /** A finished future must not keep its subscriber alive. */
  @GuardedBy("loop.lock")
  private void forgetScopeIfOver() {
    if (closed && watchers == 0) {
      scope = null;
    }
  }

  void excuse() {
    synchronized (loop.lock) {
      counts = false;
      refile();
    }
  }

  @GuardedBy("loop.lock")
  void orphan() {
    orphan = true;
    refile();
  }

  @GuardedBy("loop.lock")
  void noteLogged() {
    logged = true;
    refile();
  }

  /** Called when a watcher has left without reading the outcome, or there never was one. */
  @SuppressWarnings("GuardedBy")
  void unwatched(FutureState<?> future) {
    Scope judge;
    boolean decisive;
    synchronized (loop.lock) {
      if (!closed && watchers == 0 && cleanable == null) {
        cleanable = Collector.whenCollected(future, this::collected);
        if (cleanable == null) {
          TimerThread.schedule(() -> unwatched(future), RETRY);
        }
      }
      judge = scope;
      decisive = (judge != null && judge.needsReview()) || book.needsSettling();
      forgetScopeIfOver();
    }
    if (decisive) {
      loop.submit(Place.CALLBACK_THREAD, () -> book.review(judge));
    }
    reviewReminder();
  }

  private void reviewReminder() {
    if (error != null) {
      book.reviewReminder();
    }
  }

  /** The entry stays open until the loop has it, so an owner that ends meanwhile still finds it. */
  private void collected() {
    if (!closed) {
      loop.submit(Place.CALLBACK_THREAD, this::settle);
    }
  }

  @SuppressWarnings("GuardedBy")
  private void settle() {
    Runnable next;
    synchronized (loop.lock) {
      if (closed) {
        return;
      }
      Scope judge = scope;
      if (error != null && judge != null && !judge.hasEnded()) {
        collected = true;
        next = judge.collectedFailures()::onCollected;
      } else {
        Runnable pending = close();
        next = error != null ? () -> book.report(error) : requireNonNull(pending);
      }
    }
    next.run();
  }

  @Override
  @GuardedBy("loop.lock")
  public boolean abandon(Sweep sweep, boolean begunByBlock) {
    sweep.afterWalk(this::excuse);
    return false;
  }
}
