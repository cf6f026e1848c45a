package dev.loopbridge.sync;

import dev.loopbridge.internal.kernel.Arguments;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.WaitQueue;
import org.jspecify.annotations.Nullable;

/** Limits how many tasks do something at once. It is fair. */
public final class AsyncSemaphore {
  private final WaitQueue waiters = new WaitQueue("an AsyncSemaphore");
  // Under the monitor of waiters. A permit that is granted is no longer counted here.
  private long free;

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
    WaitQueue.Waiter waiter = takeOrQueue(Fiber.require("acquire()"));
    if (waiter != null) {
      waiter.await((granted, cancelled) -> {
        if (granted && cancelled) {
          free++;
        }
        while (free > 0 && waiters.grantNext()) {
          free--;
        }
      });
    }
    return new Permit(this::release);
  }

  /** Adds a permit. To give back one that you acquired, close it instead. */
  public void release() {
    synchronized (waiters) {
      if (!waiters.grantNext()) {
        free++;
      }
    }
    waiters.wake();
  }

  /** Returns whether {@link #acquire} would suspend. */
  public boolean isLocked() {
    synchronized (waiters) {
      return free == 0 || waiters.hasWaiters();
    }
  }

  private WaitQueue.@Nullable Waiter takeOrQueue(Fiber<?> fiber) {
    synchronized (waiters) {
      if (isLocked()) {
        return waiters.add(fiber);
      }
      free--;
      return null;
    }
  }
}
