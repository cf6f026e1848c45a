package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tasks of any loops, waiting in line for something. Its monitor guards the line, and its user
 * may use the same monitor to guard whatever is being waited for.
 *
 * <p>A waiter is granted or cancelled, never both, and stays in line until its task runs again, so
 * that a task cancelled after a grant can pass the grant on. Granting only takes note: call {@link
 * #wake} after leaving the monitor.
 */
public final class WaitQueue {
  private final String description;

  @GuardedBy("this")
  private @Nullable Waiter first;

  @GuardedBy("this")
  private @Nullable Waiter last;

  /** No waiter ahead of this one is still waiting. */
  @GuardedBy("this")
  private @Nullable Waiter firstWaiting;

  // Written under the monitor.
  private volatile int uncancelled;
  private volatile int ungranted;
  private volatile @Nullable List<Waiter> toWake;

  /** {@code description} completes "awaits ..." in a task dump. */
  public WaitQueue(String description) {
    this.description = description;
  }

  /** Returns whether anyone in line is waiting, or was granted and has yet to run. */
  public boolean hasWaiters() {
    return uncancelled > 0;
  }

  /** Returns how many are waiting, or were granted and have yet to run. */
  public int size() {
    return uncancelled;
  }

  public synchronized Waiter add(TaskState<?> task) {
    Waiter waiter = new Waiter(task);
    waiter.previous = last;
    if (last == null) {
      first = waiter;
    } else {
      last.next = waiter;
    }
    last = waiter;
    if (firstWaiting == null) {
      firstWaiting = waiter;
    }
    count(1, 1);
    return waiter;
  }

  /** Grants the first waiter that is still waiting, and returns whether there was one. */
  public boolean grantNext() {
    return ungranted > 0 && grantFirstWaiting();
  }

  private synchronized boolean grantFirstWaiting() {
    while (firstWaiting != null && firstWaiting.state != State.WAITING) {
      firstWaiting = firstWaiting.next;
    }
    if (firstWaiting != null) {
      firstWaiting.grant();
    }
    return firstWaiting != null;
  }

  /** Grants the head of the line, unless it has been granted or cancelled already. */
  public synchronized void grantHead() {
    if (isHeadWaiting()) {
      grantNext();
    }
  }

  /** Returns whether the head of the line has been neither granted nor cancelled. */
  public synchronized boolean isHeadWaiting() {
    return first != null && first.state == State.WAITING;
  }

  public synchronized void grantAll() {
    while (ungranted > 0) {
      grantNext();
    }
  }

  /** Grants and wakes the first that is still waiting. The caller must not hold the monitor. */
  public void wakeNext() {
    if (grantNext()) {
      wake();
    }
  }

  /** Grants and wakes everyone. The caller must not hold the monitor. */
  public void wakeAll() {
    if (hasWaiters()) {
      grantAll();
      wake();
    }
  }

  /** Wakes those who were granted. The caller must not hold the monitor. */
  public void wake() {
    if (toWake == null) {
      return;
    }
    List<Waiter> granted;
    synchronized (this) {
      granted = toWake;
      toWake = null;
    }
    if (granted != null) {
      granted.forEach(Waiter::fire);
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // The caller holds the monitor.
  private void count(int inLine, int stillWaiting) {
    uncancelled += inLine;
    ungranted += stillWaiting;
  }

  private enum State {
    WAITING,
    GRANTED,
    CANCELLED
  }

  /** What a task does, under the monitor, as it leaves the line. */
  public interface Exit {
    /** {@code cancelled} means that the task is about to throw, whether granted or not. */
    void leave(boolean granted, boolean cancelled);
  }

  /** One task's place in line. */
  public final class Waiter extends Signal {
    private final TaskState<?> task;

    // Under the queue's monitor.
    private State state = State.WAITING;
    private @Nullable Waiter previous;
    private @Nullable Waiter next;

    private Waiter(TaskState<?> task) {
      super(task, description);
      this.task = task;
    }

    /** Suspends until granted. A task that is cancelled after a grant passes it to the next. */
    public void await() {
      await((granted, cancelled) -> {
        if (granted && cancelled) {
          grantNext();
        }
      });
    }

    /** Suspends until granted or cancelled, leaves the line, and wakes whom {@code exit} grants. */
    public void await(Exit exit) {
      boolean cancelled = true;
      try {
        task.suspension.await(this);
        cancelled = false;
      } finally {
        synchronized (WaitQueue.this) {
          leaveLine();
          exit.leave(state == State.GRANTED, cancelled);
        }
        wake();
      }
    }

    @Override
    public boolean cancel(Cancel cancel) {
      synchronized (WaitQueue.this) {
        if (state != State.WAITING) {
          return false;
        }
        state = State.CANCELLED;
        count(-1, -1);
      }
      return super.cancel(cancel);
    }

    private void grant() {
      state = State.GRANTED;
      count(0, -1);
      List<Waiter> granted = toWake;
      if (granted == null) {
        granted = new ArrayList<>(1);
        toWake = granted;
      }
      granted.add(this);
    }

    @GuardedBy("WaitQueue.this")
    private void leaveLine() {
      if (state != State.CANCELLED) {
        count(-1, state == State.WAITING ? -1 : 0);
      }
      if (firstWaiting == this) {
        firstWaiting = next;
      }
      if (previous == null) {
        first = next;
      } else {
        previous.next = next;
      }
      if (next == null) {
        last = previous;
      } else {
        next.previous = previous;
      }
    }
  }
}
