package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.Place;
import dev.loopbridge.internal.scheduler.Seat;
import dev.loopbridge.internal.scheduler.Step;
import org.jspecify.annotations.Nullable;

/** A step that waits in a future's list, and joins the ready queue of its loop when that is done. */
public final class Watcher extends Step {
  /** For how long a watcher keeps an outcome from counting as unread. */
  enum Hold {
    UNTIL_RUN,
    /** Until removed. It holds up only the owner of its own task, who would wait for that anyway. */
    READER,
    /** As {@code READER}, and it skips the queue where it can. */
    URGENT_READER,
    /** Until removed, but the owner's last signal does not wait for a value to be taken. */
    VIEW
  }

  private final Loop loop;
  private final Place place;
  private final @Nullable Seat seat;
  private final Hold hold;
  private final @Nullable Runnable action;
  private final @Nullable TaskState<?> reader;

  // Written before the watcher is added.
  private @Nullable FutureState<?> future;
  // Under the lock of the future's loop. A watcher that is in no list links to itself.
  private Watcher previous = this;
  private Watcher following = this;
  private boolean delaysOwner;
  // Written under the same lock. The unread outcome that this watcher may yet read.
  private volatile @Nullable UnreadOutcome counted;

  Watcher(Loop loop, Place place, Runnable action, Hold hold, @Nullable TaskState<?> reader) {
    this.loop = loop;
    this.place = place;
    this.action = action;
    this.hold = hold;
    this.reader = reader;
    this.seat = null;
  }

  /** Creates the step that a task's thread uses again for each of its turns. */
  Watcher(Loop loop, Seat seat) {
    this.loop = loop;
    this.place = Place.ANYWHERE;
    this.action = null;
    this.hold = Hold.UNTIL_RUN;
    this.reader = null;
    this.seat = seat;
  }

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
    delaysOwner = switch (hold) {
      case UNTIL_RUN -> true;
      case READER, URGENT_READER -> entry.belongsToOwnerOf(requireNonNull(reader));
      case VIEW -> entry.isFailure();
    };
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
    if (hold == Hold.URGENT_READER && loop.isHeld()) {
      run();
    } else {
      loop.submit(this);
    }
  }

  @Override
  protected @Nullable Seat seat() {
    return seat;
  }

  @Override
  protected Place place() {
    return place;
  }

  @Override
  protected void run() {
    try {
      requireNonNull(action).run();
    } finally {
      if (hold == Hold.UNTIL_RUN) {
        release();
      }
    }
  }
}
