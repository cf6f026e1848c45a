package dev.loopbridge.sync;

import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.WaitQueue;

/** A lock that may be held across an await. It is fair, and not reentrant. */
public final class AsyncLock {
  private final WaitQueue waiters = new WaitQueue("an AsyncLock");
  // Under the monitor of waiters.
  private boolean locked;

  /** Creates a free lock. */
  public AsyncLock() {}

  /** Suspends until the lock is the caller's. */
  public Permit acquire() {
    TaskState<?> task = CurrentTask.require("acquire()");
    task.throwIfOwnerCancelled();
    lock(task);
    return new Permit(waiters, this::giveBack);
  }

  /** Returns whether anyone holds the lock. */
  public boolean isLocked() {
    synchronized (waiters) {
      return locked;
    }
  }

  @Override
  public String toString() {
    return "AsyncLock[" + (isLocked() ? "locked" : "free") + ", " + waiters.size() + " waiting]";
  }

  void lock(TaskState<?> task) {
    WaitQueue.Waiter waiter;
    synchronized (waiters) {
      if (!locked && !waiters.hasWaiters()) {
        locked = true;
        return;
      }
      waiter = waiters.add(task);
    }
    waiter.await((granted, cancelled) -> {
      if (!cancelled) {
        locked = true;
      } else if (!locked) {
        waiters.grantHead();
      }
    });
  }

  void unlock() {
    synchronized (waiters) {
      giveBack();
    }
    waiters.wake();
  }

  private void giveBack() {
    locked = false;
    waiters.grantHead();
  }
}
