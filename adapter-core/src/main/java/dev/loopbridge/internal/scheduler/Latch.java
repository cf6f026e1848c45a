package dev.loopbridge.internal.scheduler;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A latch that opens once. Unlike the JDK's, it works on a virtual thread too deep to unmount. */
public final class Latch implements Parking.Goal {
  @GuardedBy("this")
  private final List<Thread> waiters = new ArrayList<>();

  private volatile boolean open;

  public synchronized void open() {
    open = true;
    while (!waiters.isEmpty()) {
      LockSupport.unpark(waiters.remove(waiters.size() - 1));
    }
  }

  public void await() throws InterruptedException {
    if (open) {
      return;
    }
    synchronized (this) {
      waiters.add(Thread.currentThread());
    }
    while (!open) {
      if (Thread.interrupted()) {
        synchronized (this) {
          waiters.remove(Thread.currentThread());
        }
        throw new InterruptedException();
      }
      Parking.park(this);
    }
  }

  /** Leaves an interrupt for the caller. */
  public void awaitUninterruptibly() {
    boolean interrupted = false;
    while (!open) {
      try {
        await();
      } catch (InterruptedException interrupt) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public boolean isReached() {
    return open;
  }
}
