package dev.loopbridge.internal.scheduler;

import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a loop from overlapping the handlers of the Vert.x context that it belongs to.
 *
 * <p>The loop runs only during a {@link Visit}: the context's event-loop thread wakes the loop, and
 * waits until the loop lets go of its baton. The holder of such a loop stands in for that thread
 * meanwhile, and visits the context's other loops in the same way. Any other thread queues its step
 * with the context.
 */
final class VertxBinding {
  /** A handler's visit runs at least this many turns, so that its body misses no hot source. */
  private static final int HANDLERS_TURNS = 12;
  /** A task that is queued at once could keep Netty from its sockets and timers for a second. */
  private static final long BREAK = TimeUnit.MICROSECONDS.toNanos(200);

  /** The binding of the loop that the current thread was started for. */
  private static final ThreadLocal<@Nullable VertxBinding> OF_THREAD = new ThreadLocal<>();
  /** Set during a call that must not wait for any body. */
  private static final ThreadLocal<@Nullable Object> MUST_NOT_WAIT = new ThreadLocal<>();

  final VertxContext context;
  private final Baton baton;

  // Baton holder only.
  private @Nullable Visit visit;
  // Set once the context has refused work. From then on the loop runs as any other does.
  private volatile boolean unbound;
  /** However many visits end in a pause, one resumption follows, or a busy loop would get many. */
  private final AtomicBoolean resumptionIsDue = new AtomicBoolean();

  VertxBinding(VertxContext context, Baton baton) {
    this.context = context;
    this.baton = baton;
  }

  /** Returns {@code threads}, made to work inside the context. */
  Executor inContext(Executor threads) {
    return body -> threads.execute(() -> {
      OF_THREAD.set(this);
      try {
        context.dispatch(body);
      } finally {
        OF_THREAD.set(null);
      }
    });
  }

  static void runWithoutWaiting(Runnable call) {
    Object outer = MUST_NOT_WAIT.get();
    MUST_NOT_WAIT.set(call);
    try {
      call.run();
    } finally {
      MUST_NOT_WAIT.set(outer);
    }
  }

  /**
   * Returns whether an event loop stands still while the current thread does. Such a thread must not
   * wait for another event loop, which could be waiting for it.
   */
  static boolean holdsUpAnEventLoop() {
    return OF_THREAD.get() != null || VertxContext.isOnAnEventLoop();
  }

  /** Takes a step from a thread that does not hold the baton. Returns false if the loop is unbound. */
  boolean deliver(Step step) {
    if (!unbound && hasTheEventLoop() && MUST_NOT_WAIT.get() == null) {
      visit(step, HANDLERS_TURNS);
      return true;
    }
    return queue(() -> visit(step, HANDLERS_TURNS));
  }

  private boolean hasTheEventLoop() {
    if (Thread.currentThread() == context.thread()) {
      return true;
    }
    VertxBinding own = OF_THREAD.get();
    return own != null && own.context.thread() == context.thread() && own.isVisitedOnThisThread();
  }

  private boolean isVisitedOnThisThread() {
    return baton.isHeld() && visit != null && !visit.isOver();
  }

  private boolean queue(Runnable handler) {
    try {
      if (!unbound) {
        context.execute(handler);
        return true;
      }
    } catch (RejectedExecutionException closed) {
      unbound = true;
    }
    return false;
  }

  /** If the baton is held already, its holder is waiting for this thread, or has outlasted a visit. */
  private void visit(Step step, int leastTurns) {
    if (!baton.postOrTake(step)) {
      Visit started = new Visit(context, baton, leastTurns);
      visit = started;
      baton.wake(step);
      context.spins.awaitEndOf(started);
      started.await();
      VertxBinding own = OF_THREAD.get();
      if (own != null && own.baton.isHeld()) {
        own.baton.countProgress(); // One step can start any number of bodies, as concatMap does.
      }
    }
  }

  /** For the holder, before each turn: whether to let go of the baton though steps are ready. */
  boolean mustPause() {
    return !unbound && visit != null && visit.isTimeToLeave();
  }

  /** For the holder, before it tries to let go. Returns what to run once it has. */
  Runnable afterRelease(boolean paused) {
    Visit ending = visit;
    return () -> {
      if (ending != null) {
        ending.end();
      }
      if (paused && resumptionIsDue.compareAndSet(false, true)) {
        TimerThread.schedule(this::resume, BREAK);
      } else if (ending != null) {
        context.spins.awaitVisitAfter(ending);
      }
    };
  }

  private void resume() {
    Step nothing = new Action(RunOn.ANY_THREAD, Action.NOTHING);
    boolean queued = queue(() -> {
      resumptionIsDue.set(false);
      visit(nothing, 1);
    });
    if (!queued) {
      baton.post(nothing);
    }
  }
}
