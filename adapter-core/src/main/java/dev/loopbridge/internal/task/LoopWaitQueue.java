package dev.loopbridge.internal.task;

import dev.loopbridge.internal.scheduler.Headroom;
import org.jspecify.annotations.Nullable;

/**
 * Tasks of one loop, waiting in line for a condition that the baton guards. It takes no lock and
 * decides no future, which is most of what a {@link WaitQueue} costs. Baton holder only.
 */
public final class LoopWaitQueue {
  private final String description;
  /** The turn of the task that has waited longest, which heads a list of the others'. */
  private @Nullable Watcher first;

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
    Waiter waiter = Waiter.of(task);
    waiter.queue = this;
    waiter.wokenByCancel = false;
    first = task.thread().turn.joinList(first);
    task.suspension.awaitWakeUp(waiter);
    waiter.queue = null;
    if (task.cancellation.mustThrow()) {
      if (!waiter.wokenByCancel) {
        wakeNext();
      }
      task.cancellation.throwIfDue();
    }
  }

  /** Returns whether anyone was waiting. */
  public boolean wakeNext() {
    return first != null && wake(first);
  }

  public void wakeAll() {
    while (first != null) {
      wake(first);
    }
  }

  /** Returns false if {@code turn} has left the line already. */
  private boolean wake(Watcher turn) {
    boolean inLine = turn == first || turn.followerUpTo(turn) != null;
    if (inLine) {
      first = turn.leaveList(first);
      turn.fire();
    }
    return inLine;
  }

  /**
   * What a cancel and a task dump find while a task is in line. It is never done. Each task keeps
   * one, as making an object just before a hand-off of the baton delays that hand-off.
   */
  private static final class Waiter extends FutureState<@Nullable Void> {
    private final TaskState<?> task;
    private @Nullable LoopWaitQueue queue;
    private boolean wokenByCancel;

    private Waiter(TaskState<?> task) {
      super(task.loop, null);
      this.task = task;
    }

    static Waiter of(TaskState<?> task) {
      if (task.suspension.keptWaiter instanceof Waiter kept) {
        return kept;
      }
      Waiter made = new Waiter(task);
      task.suspension.keptWaiter = made;
      return made;
    }

    @Override
    public String describe() {
      LoopWaitQueue seen = queue; // A task dump may come just as the wait ends.
      return seen == null ? "its turn" : seen.description;
    }

    /** Refuses the cancel, so that the task is thrown it as it resumes. */
    @Override
    public boolean cancel(Cancel cancel) {
      wokenByCancel |= queue != null && queue.wake(task.thread().turn);
      return false;
    }
  }
}
