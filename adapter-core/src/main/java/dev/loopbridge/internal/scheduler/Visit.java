package dev.loopbridge.internal.scheduler;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One wait of a Vert.x context for a loop that belongs to it. See {@link VertxBinding}.
 *
 * <p>Vert.x calls some handlers under a monitor of its own, such as that of an HTTP/2 request's
 * connection. A handler can enter that monitor again, but a body is on another thread. So the visitor
 * <i>lends</i> the monitor, by spending the visit in its {@code wait}.
 */
final class Visit implements Parking.Goal {
  /** After this, a busy loop lets the context's other work in. */
  private static final long LENGTH = TimeUnit.MILLISECONDS.toNanos(2);
  /** How long to wait for one step. Its holder may need a lock that this very thread holds. */
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(1);

  /** Soon, since a body that needs a lent monitor waits for it until then. */
  private static final long FIRST_LOOK = TimeUnit.MICROSECONDS.toNanos(50);

  private static final long BETWEEN_LOOKS = TimeUnit.MICROSECONDS.toNanos(250);
  private static final int MAX_CHAIN = 64;
  private static final Set<String> MONITORS_WARNED_OF = ConcurrentHashMap.newKeySet();

  final long start = System.nanoTime();
  private final VertxContext context;
  private final Baton baton;
  private final Thread visitor = Thread.currentThread();

  // Baton holder only.
  private int turnsOwed;
  // The holder sets it, or the visitor when it gives up.
  private volatile boolean over;
  // The visitor sets it. An object whose monitor it holds, except while it naps.
  private volatile @Nullable Object lent;
  // Visitor only. The thread that was waiting for a monitor at the last look.
  private @Nullable Thread blocked;

  Visit(VertxContext context, Baton baton, int leastTurns) {
    this.context = context;
    this.baton = baton;
    this.turnsOwed = leastTurns;
  }

  /**
   * Returns the loop that {@code thread} is visiting, if it is napping for that just now. A thread that
   * cannot get back a lent monitor does not count.
   */
  static @Nullable Baton loopVisitedBy(@Nullable Thread thread) {
    return thread != null
            && LockSupport.getBlocker(thread) instanceof Visit visit
            && thread.getState() != Thread.State.BLOCKED
        ? visit.baton
        : null;
  }

  boolean isOver() {
    return over;
  }

  @Override
  public boolean isReached() {
    return over;
  }

  /** Counts a turn that is about to start, unless it is time to end the visit instead. */
  boolean isTimeToLeave() {
    if (over) {
      return true;
    }
    return turnsOwed-- <= 0 && System.nanoTime() - start > LENGTH;
  }

  void end() {
    Object monitor = lent;
    if (monitor != null) {
      // Not over any earlier, or the visitor could leave with the monitor and keep this thread out.
      synchronized (monitor) {
        over = true;
        monitor.notifyAll();
      }
      return;
    }
    over = true;
    if (visitor != Thread.currentThread()) {
      LockSupport.unpark(visitor);
    }
  }

  void await() {
    boolean interrupted = false;
    int step = baton.progress();
    long stepStart = start;
    for (long nap = FIRST_LOOK; !over; ) {
      interrupted |= nap(nap);
      if (over) {
        break;
      }
      long now = System.nanoTime();
      // A holder that is visiting another loop has not stalled, and that visit has its own limit.
      if (step != baton.progress() || loopVisitedBy(baton.holder()) != null) {
        step = baton.progress();
        stepStart = now;
      }
      if (now - stepStart >= PATIENCE) {
        giveUp();
      } else if (lent == null) {
        lookForDeadlock();
      }
      nap = Math.min(Math.max(BETWEEN_LOOKS, (now - start) / 4), PATIENCE / 10);
    }
    lent = null;
    if (interrupted) {
      visitor.interrupt();
    }
  }

  /** May return early. Returns whether it has taken an interrupt. */
  @SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
  private boolean nap(long nanos) {
    Object monitor = lent;
    LockSupport.setCurrentBlocker(this);
    try {
      if (monitor == null) {
        Parking.parkNanos(this, nanos);
        return Thread.interrupted();
      }
      TimeUnit.NANOSECONDS.timedWait(monitor, nanos);
      return false;
    } catch (InterruptedException interrupt) {
      return true;
    } finally {
      LockSupport.setCurrentBlocker(null);
    }
  }

  private void lookForDeadlock() {
    Thread body = lastHolder();
    Thread before = blocked;
    blocked = body != null && body.getState() == Thread.State.BLOCKED ? body : null;
    if (blocked == null) {
      return;
    }
    if (blocked == before) {
      leaveIfInTheWayOf(blocked);
    } else {
      lent = context.monitorToLend();
    }
  }

  /** For a monitor that cannot be lent, such as a user's. */
  private void leaveIfInTheWayOf(Thread body) {
    String monitor = Monitors.heldAgainst(body);
    if (monitor != null) {
      if (MONITORS_WARNED_OF.add(monitor)) {
        warn(
            "A body waits for a monitor, while its Vert.x context holds that of " + monitor + "."
                + " The context goes on whenever that happens, so its handlers may overlap the body."
                + " Put observeOn or subscribeOn with the context's scheduler before the body. If it"
                + " reads a stream, pause that first, and resume it in the body, or data may be lost.",
            body);
      }
      over = true;
    }
  }

  /** Returns the holder that all the others are visiting. A stale reading can lead in a circle. */
  private @Nullable Thread lastHolder() {
    Thread holder = baton.holder();
    for (int hops = 0; hops < MAX_CHAIN; hops++) {
      Baton next = loopVisitedBy(holder);
      if (next == null) {
        break;
      }
      holder = next.holder();
    }
    return holder;
  }

  private void giveUp() {
    over = true;
    warn(
        "A body has held up its Vert.x context for a second. The context now goes on, so its"
            + " handlers may overlap the body. Move a blocking call into toThread(...), or take the"
            + " body off the context with subscribeOn.",
        baton.holder());
  }

  private static void warn(String message, @Nullable Thread body) {
    Log.warn(
        (message + "\n" + (body == null ? "" : Stacks.format(body, false, ""))).stripTrailing());
  }
}
