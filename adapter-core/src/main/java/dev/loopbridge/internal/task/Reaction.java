package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.Place;
import org.jspecify.annotations.Nullable;

/** A watcher that runs an action, where a task's own watcher would resume the task. */
final class Reaction extends Watcher {
  /** For how long a reaction keeps an outcome from counting as unread. */
  enum Hold {
    UNTIL_RUN,
    /** Until removed. It holds up only the owner of its own task, who would wait for that anyway. */
    READER,
    /** As {@code READER}, and it skips the queue where it can. */
    URGENT_READER,
    /** Until removed, but the owner's last signal does not wait for a value to be taken. */
    VIEW
  }

  private final Place place;
  private final Runnable action;
  private final Hold hold;
  private final @Nullable TaskState<?> reader;

  Reaction(Loop loop, Place place, Runnable action, Hold hold, @Nullable TaskState<?> reader) {
    super(loop);
    this.place = place;
    this.action = action;
    this.hold = hold;
    this.reader = reader;
  }

  @Override
  @SuppressWarnings("GuardedBy")
  boolean delaysOwnerOf(UnreadOutcome entry) {
    return switch (hold) {
      case UNTIL_RUN -> true;
      case READER, URGENT_READER -> entry.belongsToOwnerOf(requireNonNull(reader));
      case VIEW -> entry.isFailure();
    };
  }

  @Override
  void fire() {
    if (hold == Hold.URGENT_READER && loop.isHeld()) {
      run();
    } else {
      super.fire();
    }
  }

  @Override
  protected Place place() {
    return place;
  }

  @Override
  protected void run() {
    try {
      action.run();
    } finally {
      if (hold == Hold.UNTIL_RUN) {
        release();
      }
    }
  }
}
