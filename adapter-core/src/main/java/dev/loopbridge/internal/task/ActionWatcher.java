package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.RunOn;
import org.jspecify.annotations.Nullable;

/** A watcher that runs an action, where a task's own watcher would resume the task. */
final class ActionWatcher extends Watcher {
  /** For how long a watcher keeps an outcome from counting as unread. */
  enum Hold {
    UNTIL_RUN,
    /** Until removed. Only the reader's own scope waits for it, as it does for the reader anyway. */
    READER,
    /** As {@code READER}, but the action runs at once if the baton holder decides the future. */
    URGENT_READER,
    /** Until removed, but the owner's last signal does not wait for a value to be taken. */
    VIEW
  }

  private final RunOn runOn;
  private final Runnable action;
  private final Hold hold;
  private final @Nullable TaskState<?> reader;

  ActionWatcher(Loop loop, RunOn runOn, Runnable action, Hold hold, @Nullable TaskState<?> reader) {
    super(loop);
    this.runOn = runOn;
    this.action = action;
    this.hold = hold;
    this.reader = reader;
  }

  @Override
  boolean delaysOwnerOf(UnreadOutcome outcome) {
    return switch (hold) {
      case UNTIL_RUN -> true;
      case READER, URGENT_READER -> outcome.belongsToOwnerOf(requireNonNull(reader));
      case VIEW -> outcome.isFailure();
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
  protected RunOn runOn() {
    return runOn;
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
