package dev.loopbridge.internal.task;

import dev.loopbridge.internal.scheduler.Step;
import org.jspecify.annotations.Nullable;

/** A step that waits in a future's list, and joins the ready queue of its loop when that is done. */
public abstract sealed class Watcher extends Step permits ActionWatcher, TaskThread.Turn {
  final Loop loop;

  // Written before the watcher is added.
  private @Nullable FutureState<?> future;
  // Under the future's lock. A watcher that is in no list links to itself.
  private Watcher previous = this;
  private Watcher following = this;
  private boolean delaysOwner;
  // Written under the same lock. The unread outcome that this watcher may yet read.
  private volatile @Nullable UnreadOutcome counted;

  Watcher(Loop loop) {
    this.loop = loop;
  }

  /** Returns whether the scope of {@code outcome} must wait until this has had its chance to read. */
  abstract boolean delaysOwnerOf(UnreadOutcome outcome);

  void aimAt(@Nullable FutureState<?> target) {
    future = target;
  }

  /** Stops watching. An action that is already queued still runs, as in asyncio. */
  public void remove() {
    withdraw();
    release();
  }

  /** Returns true, and never runs the action, if the future is still pending. */
  public boolean withdraw() {
    return future != null && future.remove(this);
  }

  /** Notes that this watcher has had its chance to read the outcome. */
  void release() {
    UnreadOutcome outcome = counted;
    FutureState<?> watched = future;
    if (outcome != null && watched != null) {
      boolean last;
      synchronized (watched.loop.tree) {
        last = counted != null && outcome.countWatchers(-1, delaysOwner);
        counted = null;
      }
      if (last) {
        outcome.onUnwatched(watched);
      }
    }
  }

  /** Counts this as a watcher of {@code outcome}. The caller holds the lock of the future's loop. */
  void countOn(UnreadOutcome outcome) {
    if (outcome.isOpen()) {
      delaysOwner = delaysOwnerOf(outcome);
      outcome.countWatchers(1, delaysOwner);
      counted = outcome;
    }
  }

  /** Appends this to the list that starts at {@code first}, and returns the list's start. */
  Watcher joinList(@Nullable Watcher first) {
    if (first == null) {
      return this;
    }
    previous = first.previous;
    following = first;
    previous.following = this;
    first.previous = this;
    return first;
  }

  /** Leaves the list that starts at {@code first}, if in it, and returns the list's start. */
  @Nullable
  Watcher leaveList(@Nullable Watcher first) {
    Watcher start = first == this ? followerUpTo(first) : first;
    previous.following = following;
    following.previous = previous;
    previous = this;
    following = this;
    return start;
  }

  @Nullable
  Watcher followerUpTo(@Nullable Watcher first) {
    return following == first ? null : following;
  }

  /** Queues each watcher of a list that a done future has given up. */
  static void fireAll(@Nullable Watcher first) {
    Watcher rest = first;
    while (rest != null) {
      Watcher watcher = rest;
      rest = watcher.leaveList(rest);
      watcher.fire();
    }
  }

  void fire() {
    loop.submit(this);
  }
}
