package dev.loopbridge.internal.kernel;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/** Logs a task that holds up its loop. */
final class Watchdog {
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(1);
  private static final long PERIOD_MILLIS = 250;

  // The timer thread's alone.
  private static Map<Loop, Stall> stalls = Map.of();

  private record Stall(Thread holder, int progress, long since, boolean logged) {}

  private Watchdog() {}

  static void start() {
    ScheduledFuture<?> unused = Threads.TIMER.scheduleWithFixedDelay(
        Watchdog::patrol, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
  }

  private static void patrol() {
    long now = System.nanoTime();
    Map<Loop, Stall> seen = new HashMap<>();
    for (Loop loop : LiveLoops.snapshot()) {
      Thread holder = loop.baton.holderInTheWay();
      if (holder == null) {
        continue;
      }
      int progress = loop.baton.progress();
      Stall stall = stalls.get(loop);
      if (stall == null || stall.holder() != holder || stall.progress() != progress) {
        stall = new Stall(holder, progress, now, false);
      } else if (!stall.logged() && now - stall.since() >= PATIENCE) {
        stall = new Stall(holder, progress, stall.since(), true);
        log(loop, holder);
      }
      seen.put(loop, stall);
    }
    stalls = seen;
  }

  private static void log(Loop loop, Thread holder) {
    String culprit = "A loop callback";
    for (Fiber<?> fiber : loop.liveFibers()) {
      if (fiber.own.thread == holder) {
        if (fiber.stallLogged) {
          return;
        }
        fiber.stallLogged = true;
        culprit = "Task \"" + fiber.name() + "\"";
      }
    }
    StringBuilder report = new StringBuilder(culprit)
        .append(" has held its event loop for over a second while other work waits.")
        .append(" Move a blocking call into toThread(...), await instead of calling block(),")
        .append(" and use an AsyncLock for a lock that is held across an await.\n");
    TaskDump.appendFrames(report, "", holder.getStackTrace());
    // A slow appender must not hold up the timers.
    Threads.service("loopbridge-log", () -> Log.warn(report.toString().stripTrailing()))
        .start();
  }
}
