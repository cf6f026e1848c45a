package dev.loopbridge.sync;

import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Lease;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.WaitQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A lock that may be held across an await. It is fair, and not reentrant. */
public final class AsyncLock {
  private final WaitQueue waiters = new WaitQueue("an AsyncLock");
  /** Stands for the waiter that has been granted the lock, until its task runs. */
  private final Hold promised = new Hold();

  // A releaser clears this and then looks for waiters. A waiter joins the line and then looks here.
  private final AtomicReference<@Nullable Hold> holder = new AtomicReference<>();

  /** Creates a free lock. */
  public AsyncLock() {}

  /** Suspends until the lock is the caller's. */
  public Permit acquire() {
    TaskState<?> task = CurrentTask.require("acquire()");
    task.cancellation.throwIfOwnerCancelIsDue();
    Hold hold = new Hold();
    lock(task, hold);
    return hold;
  }

  /** Returns whether anyone holds the lock. */
  public boolean isLocked() {
    return holder() != null;
  }

  @Override
  public String toString() {
    return "AsyncLock[" + (isLocked() ? "locked" : "free") + ", " + waiters.size() + " waiting]";
  }

  @Nullable
  Hold holder() {
    Hold hold = holder.get();
    return hold == promised ? null : hold;
  }

  void lock(TaskState<?> task, Hold hold) {
    if (waiters.hasWaiters() || !holder.compareAndSet(null, hold)) {
      waitInLine(task, hold);
    }
  }

  private void waitInLine(TaskState<?> task, Hold hold) {
    WaitQueue.Waiter waiter = waiters.add(task);
    passOnIfFree();
    waiter.await((granted, cancelled) -> {
      if (granted) {
        holder.set(cancelled ? null : hold);
      }
      grantIfFree();
    });
  }

  void unlock(Hold hold) {
    if (holder.compareAndSet(hold, null) && waiters.hasWaiters()) {
      passOnIfFree();
    }
  }

  private void passOnIfFree() {
    grantIfFree();
    waiters.wake();
  }

  private void grantIfFree() {
    synchronized (waiters) {
      if (waiters.isHeadWaiting() && holder.compareAndSet(null, promised)) {
        waiters.grantNext();
      }
    }
  }

  final class Hold extends Permit implements Lease {
    @Override
    void giveBack() {
      unlock(this);
    }

    @Override
    boolean isHeld() {
      return holder.get() == this;
    }
  }
}
