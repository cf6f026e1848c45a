package dev.loopbridge.internal.kernel;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The thread of one task: started by its first turn, and parked between the others. */
final class TaskThread {
  // Written before the task starts.
  @Nullable
  ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
  // Baton holder only. Diagnostics peek, and can do with a stale value.
  @Nullable
  Thread thread;
  // The passing holder sets it; the task clears it.
  private volatile boolean hasBaton;

  /** Gives this thread the baton. Throws, having given nothing, if the thread cannot start. */
  void wakeOrStart(Loop loop, Runnable task) {
    Thread parked = thread;
    if (parked != null) {
      hasBaton = true;
      LockSupport.unpark(parked);
    } else {
      Thread fresh = loop.newThread(task, classLoader);
      thread = fresh;
      fresh.start();
    }
  }

  /** Returns when this thread has the baton. An interrupt is kept for afterwards. */
  void awaitBaton() {
    if (!hasBaton) {
      park();
    }
    claimBaton();
  }

  private void claimBaton() {
    boolean interrupted = false;
    while (!hasBaton) {
      interrupted |= Thread.interrupted();
      park();
    }
    hasBaton = false;
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** May return at any time. */
  @SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
  private void park() {
    try {
      LockSupport.park();
    } catch (StackOverflowError cannotUnmount) {
      // Unmounting a virtual thread takes stack in proportion to its depth, which no headroom can
      // cover. The baton is gone, so wait on the carrier, as a monitor's wait does in this case.
      synchronized (this) {
        try {
          wait(1);
        } catch (InterruptedException interrupt) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }
}
