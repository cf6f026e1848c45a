package dev.loopbridge.sync;

import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.task.Lease;
import java.util.concurrent.atomic.AtomicBoolean;

/** A hold on a lock or semaphore, for try-with-resources: asyncio's {@code async with}. */
public final class Permit implements AutoCloseable, Lease {
  private final AtomicBoolean held = new AtomicBoolean(true);
  private final Runnable release;

  Permit(Runnable release) {
    this.release = release;
  }

  /** Gives the permit back, from any thread. Later calls do nothing. */
  @Override
  public void close() {
    Headroom.ensure();
    if (held.getAndSet(false)) {
      release.run();
    }
  }
}
