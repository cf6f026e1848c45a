package dev.loopbridge.internal.kernel;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A step that waits in a cell's list, and joins the ready queue of its loop when that is done. */
public final class Watcher extends Step {
  /** For how long a watcher keeps an outcome from counting as unread. */
  enum Claim {
    UNTIL_RUN,
    UNTIL_REMOVED,
    /** Until removed, but the owner's last signal does not wait for a value to be taken. */
    VIEW
  }

  private final Loop loop;
  private final Place place;
  private final @Nullable Fiber<?> fiber;
  final Claim claim;
  final @Nullable Runnable action;

  // Written before the watcher is added.
  @Nullable
  Cell<?> cell;
  // Under the lock of the cell's loop. A watcher that is in no list links to itself.
  private Watcher previous = this;
  private Watcher following = this;
  // Written under the same lock. The unread outcome that this watcher may yet read.
  private volatile Ledger.@Nullable Entry counted;

  Watcher(Loop loop, Place place, Runnable action, Claim claim) {
    this.loop = loop;
    this.place = place;
    this.action = action;
    this.claim = claim;
    this.fiber = null;
  }

  /** Creates the step that a task uses again for each of its turns. */
  Watcher(Fiber<?> fiber) {
    this.loop = fiber.loop;
    this.place = Place.ANYWHERE;
    this.action = null;
    this.claim = Claim.UNTIL_RUN;
    this.fiber = fiber;
  }

  /** Stops watching. An action that is already queued still runs, as in asyncio. */
  public void remove() {
    if (cell != null) {
      cell.remove(this);
    }
    release();
  }

  /** Notes that this watcher has had its chance to read the outcome. */
  void release() {
    Ledger.Entry entry = counted;
    if (entry != null && cell != null) {
      boolean last;
      synchronized (cell.loop.ring) {
        last = counted != null && entry.count(this, -1);
        counted = null;
      }
      if (last) {
        entry.unwatched(cell);
      }
    }
  }

  void countOn(Ledger.Entry entry) {
    counted = entry;
    entry.count(this, 1);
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

  static List<Watcher> list(@Nullable Watcher first) {
    List<Watcher> all = new ArrayList<>();
    for (Watcher watcher = first; watcher != null; watcher = watcher.followerUpTo(first)) {
      all.add(watcher);
    }
    return all;
  }

  /** Queues each watcher of a list that a done cell has given up. */
  static void fireAll(@Nullable Watcher first) {
    Watcher rest = first;
    while (rest != null) {
      Watcher watcher = rest;
      rest = watcher.leaveList(rest);
      watcher.fire();
    }
  }

  void fire() {
    loop.baton.submit(this);
  }

  @Override
  @Nullable
  Fiber<?> fiber() {
    return fiber;
  }

  @Override
  Place place() {
    return place;
  }

  @Override
  void run() {
    try {
      if (action != null) {
        action.run();
      }
    } finally {
      if (claim == Claim.UNTIL_RUN) {
        release();
      }
    }
  }
}
