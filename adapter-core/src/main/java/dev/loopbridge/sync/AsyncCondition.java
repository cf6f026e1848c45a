package dev.loopbridge.sync;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.CancelledError;
import dev.loopbridge.internal.scheduler.Arguments;
import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.WaitQueue;

/**
 * Lets the holder of an {@link AsyncLock} wait for a change of what the lock guards. A waiter may
 * wake without that change, so it checks in a loop.
 */
public final class AsyncCondition {
  private final AsyncLock lock;
  private final WaitQueue waiters = new WaitQueue("an AsyncCondition");

  /** Creates a condition with a lock of its own. */
  public AsyncCondition() {
    this(new AsyncLock());
  }

  /** Creates a condition of {@code lock}. */
  public AsyncCondition(AsyncLock lock) {
    this.lock = requireNonNull(lock, "lock");
  }

  /** Acquires this condition's lock. */
  public Permit acquire() {
    return lock.acquire();
  }

  /**
   * Releases the lock, suspends until signalled, and takes the lock again. A cancelled caller also
   * takes it again before it throws, and signals the next waiter in its place.
   *
   * @throws IllegalStateException if the lock is not held
   */
  public void await() {
    TaskState<?> task = CurrentTask.require("await()");
    AsyncLock.Hold hold = requireHold("await()");
    WaitQueue.Waiter waiter = waiters.add(task);
    lock.unlock(hold);
    CancelledError cancel = null;
    try {
      waiter.await((granted, cancelled) -> {});
    } catch (CancelledError error) {
      cancel = error;
    }
    for (boolean locked = false; !locked; ) {
      try {
        lock.lock(task, hold);
        locked = true;
      } catch (CancelledError error) {
        cancel = error;
      }
    }
    if (cancel != null) {
      wake(1);
      throw cancel;
    }
  }

  /**
   * Wakes up to {@code count} waiters, longest waiting first.
   *
   * @throws IllegalStateException if the lock is not held
   */
  public void signal(int count) {
    Arguments.atLeast(0, count, "count");
    requireHold("signal()");
    wake(count);
  }

  /**
   * Wakes all waiters.
   *
   * @throws IllegalStateException if the lock is not held
   */
  public void signalAll() {
    requireHold("signalAll()");
    wake(Integer.MAX_VALUE);
  }

  @Override
  public String toString() {
    return "AsyncCondition[" + waiters.size() + " waiting, " + lock + "]";
  }

  private void wake(int count) {
    int left = count;
    while (left > 0 && waiters.grantNext()) {
      left--;
    }
    waiters.wake();
  }

  private AsyncLock.Hold requireHold(String call) {
    Headroom.ensure();
    AsyncLock.Hold hold = lock.holder();
    if (hold == null) {
      throw new IllegalStateException(call + " needs the condition's lock."
          + " Call it inside try (var permit = lock.acquire()) { ... }.");
    }
    return hold;
  }
}
