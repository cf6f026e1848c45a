package dev.loopbridge.internal.diagnostics;

import dev.loopbridge.internal.scheduler.Log;
import dev.loopbridge.internal.scheduler.Scheduler;
import dev.loopbridge.internal.scheduler.Threads;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.internal.task.Stacks;
import dev.loopbridge.internal.task.StuckSource;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.TaskThread;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Logs a task that holds up its loop, or that keeps other loops from the processors. It looks only
 * at loops that are busy, and its thread ends soon after the last task has.
 */
public final class Watchdog {
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(1);
  private static final long PERIOD = TimeUnit.MILLISECONDS.toNanos(100);
  private static final int EMPTY_PATROLS = 10;

  private static final String STALLS = " has held its event loop for over a second while other"
      + " work waits. Move a blocking call into toThread(...), await instead of calling block(),"
      + " and use an AsyncLock for a lock that is held across an await.\n";
  private static final String STARVES = " has run for over a second without suspending, while"
      + " other loops wait for a processor. Move the computation into toThread(...), or call"
      + " sleep(Duration.ZERO) now and then.\n";

  private static final AtomicBoolean ON_DUTY = new AtomicBoolean();

  // The watchdog thread's alone.
  private Map<Scheduler, Turn> turns = Map.of();
  private final Set<Object> logged = Collections.newSetFromMap(new WeakHashMap<>());

  /**
   * A loop that has not moved on.
   *
   * @param holder null if the baton is on its way to a thread that is yet to run
   */
  private record Turn(@Nullable Thread holder, int progress, long since) {}

  private Watchdog() {}

  /** Starts the watchdog's thread, unless it is running. Without a thread, nothing is watched. */
  public static void ensureOnDuty() {
    if (!ON_DUTY.get() && ON_DUTY.compareAndSet(false, true)) {
      try {
        Threads.service("loopbridge-watchdog", new Watchdog()::serve).start();
      } catch (OutOfMemoryError noThread) {
        ON_DUTY.set(false);
      }
    }
  }

  private void serve() {
    try {
      for (int empty = 0; empty < EMPTY_PATROLS; empty = Loop.LIVE.isEmpty() ? empty + 1 : 0) {
        LockSupport.parkNanos(PERIOD);
        Thread.interrupted();
        patrol();
      }
    } finally {
      ON_DUTY.set(false);
    }
    if (!Loop.LIVE.isEmpty()) {
      ensureOnDuty(); // A loop came to life just now, and found this thread still on duty.
    }
  }

  private void patrol() {
    long now = System.nanoTime();
    Map<Scheduler, Turn> seen = new HashMap<>();
    boolean starving = false;
    for (Scheduler loop : Scheduler.BUSY.snapshot()) {
      Turn turn = new Turn(loop.holder(), loop.progress(), now);
      Turn earlier = turns.get(loop);
      if (earlier != null && earlier.holder == turn.holder && earlier.progress == turn.progress) {
        turn = earlier;
      }
      seen.put(loop, turn);
      starving |= turn.holder == null && now - turn.since >= PATIENCE;
    }
    turns = seen;
    for (Map.Entry<Scheduler, Turn> busy : seen.entrySet()) {
      inspect(busy.getKey(), busy.getValue(), now, starving);
    }
  }

  private void inspect(Scheduler loop, Turn turn, long now, boolean starving) {
    Thread holder = turn.holder;
    if (holder == null || turn.since == now) {
      return;
    }
    TaskState<?> task = loop.holdersSeat() instanceof TaskThread thread ? thread.task() : null;
    boolean inTheWay = loop.hasWaitingSteps();
    if (task != null && inTheWay) {
      StuckSource.stopIfCancelled(task);
    }
    boolean culprit = inTheWay || (starving && holder.getState() == Thread.State.RUNNABLE);
    if (culprit && now - turn.since >= PATIENCE && logged.add(task != null ? task : turn)) {
      String report = (task != null ? "Task \"" + task.name() + "\"" : "A loop callback")
          + (inTheWay ? STALLS : STARVES)
          + Stacks.format(holder.getStackTrace(), "");
      Log.warn(report.stripTrailing());
    }
  }
}
