package dev.loopbridge.sync;

import dev.loopbridge.internal.scheduler.Headroom;

/** A hold on a lock or semaphore, for try-with-resources: asyncio's {@code async with}. */
public abstract sealed class Permit implements AutoCloseable
    permits AsyncLock.Hold, AsyncSemaphore.Share {
  Permit() {}

  /** Gives the permit back, from any thread. Later calls do nothing. */
  @Override
  public final void close() {
    Headroom.ensure();
    giveBack();
  }

  abstract void giveBack();

  abstract boolean isHeld();

  @Override
  public final String toString() {
    return isHeld() ? "Permit[held]" : "Permit[closed]";
  }
}
