package dev.loopbridge.sync;

import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.task.Lease;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/** A hold on a lock or semaphore, for try-with-resources: asyncio's {@code async with}. */
public final class Permit implements AutoCloseable, Lease {
  private static final AtomicIntegerFieldUpdater<Permit> CLOSED =
      AtomicIntegerFieldUpdater.newUpdater(Permit.class, "closed");

  private final Runnable release;
  // Any thread sets it to one.
  @SuppressWarnings("UnusedVariable") // Read through its updater.
  private volatile int closed;

  Permit(Runnable release) {
    this.release = release;
  }

  /** Gives the permit back, from any thread. Later calls do nothing. */
  @Override
  public void close() {
    Headroom.ensure();
    if (CLOSED.getAndSet(this, 1) == 0) {
      release.run();
    }
  }

  @Override
  public String toString() {
    return closed == 0 ? "Permit[held]" : "Permit[closed]";
  }
}
