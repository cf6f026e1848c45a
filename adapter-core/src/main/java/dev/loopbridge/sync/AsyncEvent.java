package dev.loopbridge.sync;

import dev.loopbridge.Awaitable;
import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.WaitQueue;
import org.jspecify.annotations.Nullable;

/** A flag that tasks can wait for. */
public final class AsyncEvent implements Awaitable<@Nullable Void> {
  private final WaitQueue waiters = new WaitQueue("an AsyncEvent");
  // Set under the monitor of waiters.
  private volatile boolean set;

  /** Creates an event that is not set. */
  public AsyncEvent() {}

  /** Suspends until the event is set, unless it is. Returns null. */
  @Override
  @SuppressWarnings("NullAway") // It does not follow nullness through type arguments.
  public @Nullable Void await() {
    TaskState<?> task = CurrentTask.require("await()");
    WaitQueue.Waiter waiter;
    synchronized (waiters) {
      if (set) {
        return null;
      }
      waiter = waiters.add(task);
    }
    waiter.await((granted, cancelled) -> {});
    return null;
  }

  /** Sets the event and wakes all who wait, even if it is cleared before they run. */
  public void set() {
    Headroom.ensure();
    synchronized (waiters) {
      set = true;
      waiters.grantAll();
    }
    waiters.wake();
  }

  /** Makes later calls of {@link #await} suspend again. */
  public void clear() {
    set = false;
  }

  /** Returns whether the event is set. */
  public boolean isSet() {
    return set;
  }

  @Override
  public String toString() {
    return "AsyncEvent[" + (set ? "set" : "not set") + ", " + waiters.size() + " waiting]";
  }
}
