package dev.loopbridge.internal.task;

import dev.loopbridge.internal.scheduler.Step;
import org.jspecify.annotations.Nullable;

/** A step that waits in a future's list, and joins the ready queue of its loop when that is done. */
public abstract sealed class Watcher extends Step permits Reaction, TaskThread.Turn {
  final Loop loop;

  // Written before the watcher is added.
  private @Nullable FutureState<?> future;
  // Under the lock of the future's loop. A watcher that is in no list links to itself.
  private Watcher previous = this;
  private Watcher following = this;
  private boolean delaysOwner;
  // Written under the same lock. The unread outcome that this watcher may yet read.
  private volatile @Nullable UnreadOutcome counted;

  Watcher(Loop loop) {
    this.loop = loop;
  }

  /** Under the lock of the future's loop: whether the owner of {@code entry} waits for this. */
  abstract boolean delaysOwnerOf(UnreadOutcome entry);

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
  @SuppressWarnings("GuardedBy")
  void release() {
    UnreadOutcome entry = counted;
    FutureState<?> watched = future;
    if (entry != null && watched != null) {
      boolean last;
      synchronized (watched.loop.lock) {
        last = counted != null && entry.removeWatcher(delaysOwner);
        counted = null;
      }
      if (last) {
        entry.unwatched(watched);
      }
    }
  }

  /** Under the lock of the future's loop. */
  @SuppressWarnings("GuardedBy")
  void countOn(UnreadOutcome entry) {
    delaysOwner = delaysOwnerOf(entry);
    if (entry.addWatcher(delaysOwner)) {
      counted = entry;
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
