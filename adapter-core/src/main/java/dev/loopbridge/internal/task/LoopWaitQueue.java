package dev.loopbridge.internal.task;

import dev.loopbridge.internal.scheduler.Headroom;
import org.jspecify.annotations.Nullable;

/**
 * Tasks of one loop, waiting in line for a condition that the baton guards. It takes no lock and
 * decides no future, which is most of what a {@link WaitQueue} costs. Baton holder only.
 */
public final class LoopWaitQueue {
  private final String description;
  /** The oldest of a circular list. */
  private @Nullable Waiter first;

  /** {@code description} completes "awaits ..." in a task dump. */
  public LoopWaitQueue(String description) {
    this.description = description;
  }

  public boolean hasWaiters() {
    return first != null;
  }

  /** Suspends until woken. A task that is cancelled by then wakes the next in its place. */
  public void await(TaskState<?> task) {
    Headroom.ensure();
    Waiter waiter = new Waiter(task);
    task.suspension.awaitWakeUp(waiter);
    if (task.cancellation.isPending()) {
      if (!waiter.wokenByCancel) {
        wakeNext();
      }
      task.throwIfCancelled();
    }
  }

  /** Returns whether anyone was waiting. */
  public boolean wakeNext() {
    return first != null && first.wake();
  }

  public void wakeAll() {
    while (wakeNext()) {
      // Each call wakes one.
    }
  }

  /** Never done: it is only what a cancel and a task dump find. */
  private final class Waiter extends Signal {
    private @Nullable Watcher turn;
    private Waiter previous = this;
    private Waiter next = this;
    private boolean wokenByCancel;

    Waiter(TaskState<?> task) {
      super(task, description);
      turn = task.thread().turn;
      if (first == null) {
        first = this;
      } else {
        next = first;
        previous = first.previous;
        previous.next = this;
        next.previous = this;
      }
    }

    boolean wake() {
      Watcher waiting = turn;
      if (waiting == null) {
        return false;
      }
      turn = null;
      if (first == this) {
        first = next == this ? null : next;
      }
      previous.next = next;
      next.previous = previous;
      waiting.fire();
      return true;
    }

    /** Refuses the cancel, so that the task is thrown it as it resumes. */
    @Override
    public boolean cancel(Cancel cancel) {
      wokenByCancel |= wake();
      return false;
    }
  }
}
