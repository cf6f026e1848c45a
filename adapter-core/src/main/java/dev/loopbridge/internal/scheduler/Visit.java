package dev.loopbridge.internal.scheduler;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One wait of a Vert.x context for a loop that belongs to it. See {@link VertxBinding}. */
final class Visit {
  /** After this, a busy loop lets the context's other work in. */
  private static final long LENGTH = TimeUnit.MILLISECONDS.toNanos(2);
  /** How long to wait for one step. Its holder may need a lock that this very thread holds. */
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(1);

  private static final long LOOK_EVERY = PATIENCE / 10;

  private final Baton baton;
  private final Thread visitor = Thread.currentThread();
  private final long start = System.nanoTime();

  // Baton holder only.
  private int turnsOwed;
  // The holder sets it, or the visitor when it gives up.
  private volatile boolean over;

  Visit(Baton baton, int leastTurns) {
    this.baton = baton;
    this.turnsOwed = leastTurns;
  }

  /** Returns the loop that {@code thread} is visiting, if it is parked for that just now. */
  static @Nullable Baton loopVisitedBy(@Nullable Thread thread) {
    return thread != null && LockSupport.getBlocker(thread) instanceof Visit visit
        ? visit.baton
        : null;
  }

  boolean isOver() {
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
    over = true;
    if (visitor != Thread.currentThread()) {
      LockSupport.unpark(visitor);
    }
  }

  void await() {
    boolean interrupted = false;
    int step = baton.progress();
    for (long stepStart = start; !over; ) {
      LockSupport.parkNanos(this, LOOK_EVERY);
      interrupted |= Thread.interrupted();
      // A holder that is visiting another loop has not stalled, and that visit has its own limit.
      if (step != baton.progress() || loopVisitedBy(baton.holder()) != null) {
        step = baton.progress();
        stepStart = System.nanoTime();
      } else if (!over && System.nanoTime() - stepStart >= PATIENCE) {
        giveUp();
      }
    }
    if (interrupted) {
      visitor.interrupt();
    }
  }

  private void giveUp() {
    over = true;
    Thread holder = baton.holder();
    Log.warn(("A body has held up its Vert.x context for a second. The context now goes on, so its"
            + " handlers may overlap the body. Move a blocking call into toThread(...), or take the"
            + " body off the context with subscribeOn.\n"
            + (holder == null ? "" : Stacks.format(holder, false, "")))
        .stripTrailing());
  }
}
