package dev.loopbridge.sync;

import dev.loopbridge.internal.scheduler.Arguments;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.WaitQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Holds tasks back until a given number of them are waiting, and then starts afresh. */
public final class AsyncBarrier {
  private record Round(WaitQueue waiters, AtomicInteger passed) {
    Round() {
      this(new WaitQueue("an AsyncBarrier"), new AtomicInteger());
    }
  }

  private final int parties;
  // Taken before the monitor of a wait queue.
  private final Object lock = new Object();
  // Written under that lock.
  private volatile Round filling = new Round();

  /** Creates a barrier for {@code parties} tasks, which must be at least one. */
  public AsyncBarrier(int parties) {
    this.parties = Arguments.atLeast(1, parties, "parties");
  }

  /**
   * Suspends until all parties are waiting. A caller that is cancelled before that no longer counts.
   *
   * @return a number from zero to {@code parties - 1}, another for each party
   */
  public int await() {
    TaskState<?> task = CurrentTask.require("await()");
    task.cancellation.throwIfOwnerCancelIsDue();
    Round round;
    WaitQueue.Waiter waiter = null;
    synchronized (lock) {
      round = filling;
      synchronized (round.waiters) {
        if (round.waiters.size() < parties - 1) {
          waiter = round.waiters.add(task);
        } else {
          round.waiters.grantAll();
          filling = new Round();
        }
      }
    }
    if (waiter == null) {
      round.waiters.wake();
      return parties - 1;
    }
    waiter.await((granted, cancelled) -> {});
    return round.passed.getAndIncrement();
  }

  @Override
  public String toString() {
    return "AsyncBarrier[" + filling.waiters.size() + " of " + parties + " waiting]";
  }
}
