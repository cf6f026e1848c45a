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
  private static final long PERIOD = TimeUnit.MILLISECONDS.toNanos(100);
  /** A second, counted in patrols so that no task is blamed for a pause of the whole JVM. */
  private static final int PATIENCE = 10;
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
    int patrolsHeld;
    int patrolsComputing;

    Turn(@Nullable Thread holder, int progress) {
      this.holder = holder;
      this.progress = progress;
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
        turn.patrolsHeld++;
        unmoved.put(loop, turn);
      } else {
        turn = new Turn(loop.holder(), loop.progress());
      }
      seen.put(loop, turn);
      if (turn.holder == null && turn.patrolsHeld >= PATIENCE) {
        starving.add(loop);
      }
    }
    turns = seen;
    unmoved.forEach((loop, turn) -> inspect(loop, turn, !starving.isEmpty()));
    if (!starving.isEmpty() && ThreadKind.canPinCarriers() && now - pinningLoggedAt >= QUIET_TIME) {
      pinningLoggedAt = now;
      Warnings.noCarrier(
          starving.stream().map(Watchdog::lastTaskOf).filter(Objects::nonNull).toList());
    }
  }

  private void inspect(Scheduler loop, Turn turn, boolean othersStarve) {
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
      turn.patrolsHeld = 0; // That wait has a limit, and any blame is the other loop's.
    }
    turn.patrolsComputing = isComputing(loop, holder) ? turn.patrolsComputing + 1 : 0;
    boolean stalls = inTheWay && turn.patrolsHeld >= PATIENCE;
    boolean starves = othersStarve && turn.patrolsComputing >= PATIENCE;
    if ((stalls || starves) && logged.add(task != null ? task : turn)) {
      Warnings.longTurn(task, holder, stalls);
    }
  }

  /**
   * Time in a subscriber is not the task's: an operator such as {@code flatMap} has one thread that
   * signals it do the work of all the others. Callbacks are left out, as some of them signal too.
   */
  private static boolean isComputing(Scheduler loop, Thread holder) {
    return holder.getState() == Thread.State.RUNNABLE
        && loop.holdingLoopThread() instanceof TaskThread thread
        && thread.isInCoroutineOrSource()
        && !Scheduler.isWaitingInStep(holder);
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
