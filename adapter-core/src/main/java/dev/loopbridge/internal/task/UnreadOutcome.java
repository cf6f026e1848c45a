package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.scheduler.Collector;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.scheduler.TimerThread;
import java.lang.ref.Cleaner;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A failure, or a value in need of discarding, that nobody has read so far. It is closed exactly
 * once: by a reader, or else as its {@link Fate} says. It must not refer to its future, which it
 * outlives if that is garbage-collected.
 */
final class UnreadOutcome implements Member {
  /** What becomes of an outcome that stays unread. It only ever moves down this list. */
  enum Fate {
    /** A daemon's failure. */
    FAILS_SCOPE_AT_ONCE,
    /** Once the scope's body has ended. A timeout that abandons the work moves it on. */
    FAILS_SCOPE,
    /** Reported or discarded when the last task that might read it ends, or it is collected. */
    REPORTED_OR_DISCARDED,
    CLOSED
  }

  private static final long RETRY_DELAY = TimeUnit.SECONDS.toNanos(1);

  private final Loop loop;
  private final UnreadOutcomes list;
  private final @Nullable Throwable error;
  private final String description;

  // Written under the loop's lock.
  private volatile Fate fate = Fate.REPORTED_OR_DISCARDED;

  @GuardedBy("loop.tree")
  private @Nullable Runnable discard;

  /** The scope of the work, whose last signal waits for the watchers. */
  @GuardedBy("loop.tree")
  private @Nullable Scope scope;

  /** Where the failed work stood in the tree, for a timeout around it to find. */
  @GuardedBy("loop.tree")
  private @Nullable Node node;

  /** How many watchers may yet read this. */
  @GuardedBy("loop.tree")
  private int watchers;

  /** Whether the one who was to read this has given up. */
  @GuardedBy("loop.tree")
  private boolean orphan;

  /** Whether a {@code gatherSettled} keeps this for its list. */
  @GuardedBy("loop.tree")
  private boolean gathered;

  @GuardedBy("loop.tree")
  private boolean logged;

  @GuardedBy("loop.tree")
  private boolean collected;

  @GuardedBy("loop.tree")
  private Cleaner.@Nullable Cleanable cleanable;

  UnreadOutcome(
      UnreadOutcomes list,
      @Nullable Throwable error,
      @Nullable Runnable discard,
      String description) {
    this.loop = list.loop;
    this.list = list;
    this.error = error;
    this.discard = discard;
    this.description = description;
  }

  boolean isFailure() {
    return error != null;
  }

  boolean isOpen() {
    return fate != Fate.CLOSED;
  }

  boolean canFailItsScope() {
    return fate.compareTo(Fate.FAILS_SCOPE) <= 0;
  }

  @Nullable
  Throwable error() {
    return error;
  }

  String description() {
    return description;
  }

  // ---- Opening

  /** Makes this the outcome of work of {@code owner}, which stood at {@code position}. */
  void assignTo(Owner owner, @Nullable Node position, boolean abandoned, boolean daemon) {
    synchronized (loop.tree) {
      scope = owner instanceof Scope live && !live.hasEnded() ? live : null;
      if (scope != null && error != null && !abandoned) {
        fate = daemon ? Fate.FAILS_SCOPE_AT_ONCE : Fate.FAILS_SCOPE;
        if (position != null) {
          node = new Node(this);
          loop.tree.link(node, position);
        }
      }
    }
  }

  /** Has {@code heir}, which passes this failure on, stand where this does if they share an owner. */
  void bequeathTo(UnreadOutcome heir, Owner heirsOwner) {
    synchronized (loop.tree) {
      boolean shared = scope == heirsOwner && isOpen();
      heir.assignTo(heirsOwner, shared ? node : null, shared && !canFailItsScope(), false);
    }
  }

  void open() {
    synchronized (loop.tree) {
      list.add(this);
      updateLists();
    }
  }

  // ---- Watchers

  boolean belongsToOwnerOf(TaskState<?> reader) {
    synchronized (loop.tree) {
      return reader.loop == loop && reader.owner() == scope;
    }
  }

  /** Returns whether somebody may have been waiting for a watcher that has left. */
  boolean countWatchers(int change, boolean scopeWaitsForIt) {
    synchronized (loop.tree) {
      watchers += change;
      boolean scopeIsFree = scopeWaitsForIt && scope != null && !scope.countReaders(change);
      updateLists();
      return watchers == 0 || scopeIsFree;
    }
  }

  /** Called when a watcher has left without reading the outcome, or there never was one. */
  void onUnwatched(FutureState<?> future) {
    Scope owner;
    boolean decidesSomething;
    synchronized (loop.tree) {
      if (isOpen() && watchers == 0 && cleanable == null) {
        cleanable = Collector.whenCollected(future, this::onCollected);
        if (cleanable == null) {
          TimerThread.schedule(() -> onUnwatched(future), RETRY_DELAY);
        }
      }
      owner = scope;
      decidesSomething = (owner != null && owner.needsReview()) || list.needsSettling();
      forgetScopeIfOver();
    }
    if (decidesSomething) {
      list.reviewLater(owner);
    }
    reviewReminder();
  }

  // ---- Changes of fate

  /** Keeps this from failing its scope. */
  void reportOnlyIfUnread() {
    synchronized (loop.tree) {
      fate = isOpen() ? Fate.REPORTED_OR_DISCARDED : Fate.CLOSED;
      updateLists();
    }
  }

  @Override
  public boolean abandon(Sweep sweep, boolean begunByBlock) {
    sweep.afterWalk(this::reportOnlyIfUnread);
    return false;
  }

  void markGathered() {
    synchronized (loop.tree) {
      gathered = true;
      reportOnlyIfUnread();
    }
  }

  boolean isGathered() {
    synchronized (loop.tree) {
      return gathered;
    }
  }

  void markOrphan() {
    synchronized (loop.tree) {
      orphan = true;
      updateLists();
    }
  }

  void markLogged() {
    synchronized (loop.tree) {
      logged = true;
      updateLists();
    }
  }

  void markRead() {
    if (isOpen()) {
      close();
      reviewReminder();
    }
  }

  /** Returns what discards the value, which is now up to the caller. */
  @Nullable
  Runnable close() {
    synchronized (loop.tree) {
      Runnable pending = discard;
      if (isOpen()) {
        fate = Fate.CLOSED;
        discard = null;
        list.remove(this);
        updateLists();
        forgetScopeIfOver();
        if (cleanable != null) {
          cleanable.clean();
        }
      }
      return pending;
    }
  }

  /** Keeps this in exactly those lists, of its subscription and its scope, that it belongs in. */
  @GuardedBy("loop.tree")
  private void updateLists() {
    boolean unwatched = isOpen() && watchers == 0;
    list.update(this, unwatched, unwatched && orphan, unwatched && error != null && !logged);
    if (scope != null && unwatched && canFailItsScope()) {
      scope.addUnreadFailure(this, fate == Fate.FAILS_SCOPE_AT_ONCE);
    } else if (scope != null && error != null) {
      scope.removeUnreadFailure(this);
    }
    if (node != null && !canFailItsScope()) {
      loop.tree.unlink(node);
      node = null;
    }
  }

  /** A finished future must not keep its subscriber alive. */
  @GuardedBy("loop.tree")
  private void forgetScopeIfOver() {
    if (!isOpen() && watchers == 0) {
      scope = null;
    }
  }

  private void reviewReminder() {
    if (error != null) {
      list.reviewReminder();
    }
  }

  // ---- Garbage collection

  /** This stays open until the loop gets to it, so an owner that ends meanwhile still finds it. */
  private void onCollected() {
    if (isOpen()) {
      loop.submit(RunOn.CALLBACK_THREAD, this::keepOrSettle);
    }
  }

  private void keepOrSettle() {
    Runnable next;
    synchronized (loop.tree) {
      if (!isOpen()) {
        return;
      }
      Scope owner = scope;
      if (error != null && owner != null && !owner.hasEnded()) {
        collected = true;
        next = owner::onFailureCollected;
      } else {
        Runnable pending = close();
        next = error != null ? () -> list.report(error) : requireNonNull(pending);
      }
    }
    next.run();
  }

  /** Returns whether this has outlived its future. A daemon's is about to fail its scope anyway. */
  boolean isKeptBy(Scope keeper) {
    synchronized (loop.tree) {
      return collected
          && scope == keeper
          && (fate != Fate.FAILS_SCOPE_AT_ONCE || keeper.hasEnded());
    }
  }
}
