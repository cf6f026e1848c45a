package dev.loopbridge.sync;

import dev.loopbridge.internal.scheduler.Arguments;
import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Lease;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.WaitQueue;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Limits how many tasks do something at once. It is fair. */
public final class AsyncSemaphore {
  private final WaitQueue waiters = new WaitQueue("an AsyncSemaphore");

  // Both under the monitor of waiters.
  /** A permit that is granted is no longer counted here. */
  private long free;

  /**
   * How many tasks of each loop are in line. As in asyncio, a newcomer lets those go first even if
   * a permit is free; but not those of another loop, which may be held up.
   */
  private final Map<Loop, Integer> inLine = new HashMap<>(0);

  /** Creates a semaphore with one permit. */
  public AsyncSemaphore() {
    this(1);
  }

  /** Creates a semaphore with {@code permits}, which must not be negative. */
  public AsyncSemaphore(int permits) {
    free = Arguments.atLeast(0, permits, "permits");
  }

  /** Suspends until a permit is the caller's. */
  public Permit acquire() {
    TaskState<?> task = CurrentTask.require("acquire()");
    task.cancellation.throwIfOwnerCancelIsDue();
    WaitQueue.Waiter waiter = takeOrQueue(task);
    if (waiter != null) {
      waiter.await((granted, cancelled) -> leaveLine(task.loop, granted && cancelled));
    }
    return new Share();
  }

  /** Adds a permit. To give back one that you acquired, close it instead. */
  public void release() {
    Headroom.ensure();
    synchronized (waiters) {
      addPermit();
    }
    waiters.wake();
  }

  private void addPermit() {
    if (!waiters.grantNext()) {
      free++;
    }
  }

  /** Returns whether {@link #acquire} would suspend. */
  public boolean isLocked() {
    TaskState<?> task = CurrentTask.orNull();
    synchronized (waiters) {
      return task == null ? free == 0 : mustWait(task);
    }
  }

  @Override
  public String toString() {
    synchronized (waiters) {
      return "AsyncSemaphore[" + free + " free, " + waiters.size() + " waiting]";
    }
  }

  private boolean mustWait(TaskState<?> task) {
    return free == 0 || (waiters.hasWaiters() && inLine.containsKey(task.loop));
  }

  private WaitQueue.@Nullable Waiter takeOrQueue(TaskState<?> task) {
    synchronized (waiters) {
      if (mustWait(task)) {
        inLine.merge(task.loop, 1, Integer::sum);
        return waiters.add(task);
      }
      free--;
      return null;
    }
  }

  private void leaveLine(Loop loop, boolean givesBack) {
    synchronized (waiters) {
      inLine.computeIfPresent(loop, (same, count) -> count == 1 ? null : count - 1);
      free += givesBack ? 1 : 0;
      while (free > 0 && waiters.grantNext()) {
        free--;
      }
    }
  }

  final class Share extends Permit implements Lease {
    // Under the monitor of waiters.
    private boolean held = true;

    @Override
    void giveBack() {
      synchronized (waiters) {
        if (held) {
          held = false;
          addPermit();
        }
      }
      waiters.wake();
    }

    @Override
    boolean isHeld() {
      synchronized (waiters) {
        return held;
      }
    }
  }
}
