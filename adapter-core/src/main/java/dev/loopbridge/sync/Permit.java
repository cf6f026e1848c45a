package dev.loopbridge.sync;

import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.task.Lease;
import dev.loopbridge.internal.task.WaitQueue;

/** A hold on a lock or semaphore, for try-with-resources: asyncio's {@code async with}. */
public final class Permit implements AutoCloseable, Lease {
  private final WaitQueue waiters;
  private final Runnable giveBack;
  // Under the monitor of waiters.
  private boolean closed;

  /** {@code giveBack} runs under the monitor of {@code waiters}, and may grant one of them. */
  Permit(WaitQueue waiters, Runnable giveBack) {
    this.waiters = waiters;
    this.giveBack = giveBack;
  }

  /** Gives the permit back, from any thread. Later calls do nothing. */
  @Override
  public void close() {
    Headroom.ensure();
    synchronized (waiters) {
      if (closed) {
        return;
      }
      closed = true;
      giveBack.run();
    }
    waiters.wake();
  }

  @Override
  public String toString() {
    synchronized (waiters) {
      return closed ? "Permit[closed]" : "Permit[held]";
    }
  }
}
