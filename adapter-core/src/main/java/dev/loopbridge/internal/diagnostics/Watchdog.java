package dev.loopbridge.internal.diagnostics;

import dev.loopbridge.internal.scheduler.BlockingThreads;
import dev.loopbridge.internal.scheduler.Scheduler;
import dev.loopbridge.internal.scheduler.ThreadKind;
import dev.loopbridge.internal.scheduler.Threads;
import dev.loopbridge.internal.scheduler.TimerThread;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.internal.task.StuckSource;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.TaskThread;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Logs what holds work up: a task that keeps its loop or a processor, pinned carriers, or a long
 * wait for {@code toThread}. It looks only at loops that are busy, and its thread ends soon after
 * the last task has.
 */
final class Watchdog {
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(1);
  private static final long PERIOD = TimeUnit.MILLISECONDS.toNanos(100);
  /** How long to wait before a warning that is about the whole JVM is repeated. */
  private static final long QUIET_TIME = TimeUnit.SECONDS.toNanos(10);

  private static final int EMPTY_PATROLS = 10;

  private static final AtomicBoolean ON_DUTY = new AtomicBoolean();

  // Only the watchdog's thread touches these.
  private Map<Scheduler, Turn> turns = Map.of();
  private final Set<Object> logged = Collections.newSetFromMap(new WeakHashMap<>());
  private long pinningLoggedAt = System.nanoTime() - QUIET_TIME;
  private long jamLoggedAt = pinningLoggedAt;

  /** A loop that has not moved on. */
  private static final class Turn {
    /** Null if the baton is on its way to a thread that is yet to run. */
    final @Nullable Thread holder;

    final int progress;
    long heldSince;
    long computingSince;

    Turn(@Nullable Thread holder, int progress, long now) {
      this.holder = holder;
      this.progress = progress;
      this.heldSince = now;
      this.computingSince = now;
    }
  }

  private Watchdog() {}

  /** Starts the watchdog's thread, unless it is running. Without a thread, nothing is watched. */
  static void ensureOnDuty() {
    if (!ON_DUTY.get() && ON_DUTY.compareAndSet(false, true)) {
      try {
        TimerThread.keepAlive();
        Threads.service("loopbridge-watchdog", new Watchdog()::serve).start();
      } catch (OutOfMemoryError | StackOverflowError noThread) {
        ON_DUTY.set(false);
      }
    }
  }

  private void serve() {
    try {
      for (int empty = 0; empty < EMPTY_PATROLS; empty = Loop.LIVE.isEmpty() ? empty + 1 : 0) {
        LockSupport.parkNanos(PERIOD);
        Thread.interrupted();
        TimerThread.keepAlive();
        long now = System.nanoTime();
        patrol(now);
        lookForJam(now);
      }
    } finally {
      ON_DUTY.set(false);
    }
    if (!Loop.LIVE.isEmpty()) {
      ensureOnDuty(); // A loop came to life just now, and found this thread still on duty.
    }
  }

  private void patrol(long now) {
    Map<Scheduler, Turn> seen = new HashMap<>();
    Map<Scheduler, Turn> unmoved = new HashMap<>();
    List<Scheduler> starving = new ArrayList<>();
    for (Scheduler loop : Scheduler.BUSY.snapshot()) {
      Turn turn = turns.get(loop);
      if (turn != null && turn.holder == loop.holder() && turn.progress == loop.progress()) {
        unmoved.put(loop, turn);
      } else {
        turn = new Turn(loop.holder(), loop.progress(), now);
      }
      seen.put(loop, turn);
      if (turn.holder == null && now - turn.heldSince >= PATIENCE) {
        starving.add(loop);
      }
    }
    turns = seen;
    unmoved.forEach((loop, turn) -> inspect(loop, turn, now, !starving.isEmpty()));
    if (!starving.isEmpty() && ThreadKind.canPinCarriers() && now - pinningLoggedAt >= QUIET_TIME) {
      pinningLoggedAt = now;
      Warnings.noCarrier(
          starving.stream().map(Watchdog::lastTaskOf).filter(Objects::nonNull).toList());
    }
  }

  private void inspect(Scheduler loop, Turn turn, long now, boolean othersStarve) {
    Thread holder = turn.holder;
    if (holder == null) {
      return;
    }
    TaskState<?> task = lastTaskOf(loop);
    boolean inTheWay = loop.hasWaitingSteps();
    if (task != null && inTheWay) {
      StuckSource.stopIfCancelled(task);
    }
    if (Scheduler.isWaitingInStep(holder)) {
      turn.heldSince = now; // That wait has a limit, and any blame is the other loop's.
      turn.computingSince = now;
    } else if (holder.getState() != Thread.State.RUNNABLE) {
      turn.computingSince = now;
    }
    boolean stalls = inTheWay && now - turn.heldSince >= PATIENCE;
    boolean starves = othersStarve && now - turn.computingSince >= PATIENCE;
    if ((stalls || starves) && logged.add(task != null ? task : turn)) {
      Warnings.longTurn(task, holder, stalls);
    }
  }

  private static @Nullable TaskState<?> lastTaskOf(Scheduler loop) {
    return loop.holdingLoopThread() instanceof TaskThread thread ? thread.task() : null;
  }

  private void lookForJam(long now) {
    BlockingThreads.Jam jam = now - jamLoggedAt < QUIET_TIME ? null : BlockingThreads.jamAt(now);
    if (jam != null) {
      jamLoggedAt = now;
      Warnings.jam(jam);
    }
  }
}
