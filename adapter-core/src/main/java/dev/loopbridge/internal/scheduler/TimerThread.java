package dev.loopbridge.internal.scheduler;

import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The one timer thread of all loops. It ends a second after its last alarm. */
public final class TimerThread {
  private static final String NAME = "loopbridge-timer";
  private static final ScheduledThreadPoolExecutor EXECUTOR = newExecutor();

  private TimerThread() {}

  /** Starts the thread unless it is running, or throws if the system has no thread left. */
  static void require() {
    try {
      synchronized (Pins.monitor()) {
        EXECUTOR.prestartCoreThread();
      }
    } catch (OutOfMemoryError refusal) {
      throw ThreadKind.noThreadFor("a timer", refusal);
    }
  }

  /** Keeps the thread for another second, so that a burst of tasks cannot take its place. */
  public static void keepAlive() {
    schedule(Action.NOTHING, 0);
  }

  /**
   * Runs {@code alarm} after {@code nanos}, and returns what calls it off. If the thread cannot be
   * started just now, the alarm waits until a later call starts it.
   */
  public static Runnable schedule(Runnable alarm, long nanos) {
    try {
      synchronized (Pins.monitor()) {
        ScheduledFuture<?> set = EXECUTOR.schedule(alarm, nanos, TimeUnit.NANOSECONDS);
        return () -> callOff(set);
      }
    } catch (OutOfMemoryError noThread) {
      return Action.NOTHING; // The executor queues an alarm before it starts its thread.
    }
  }

  private static void callOff(ScheduledFuture<?> alarm) {
    synchronized (Pins.monitor()) {
      alarm.cancel(false);
    }
  }

  /** The timer thread can run a source's cancel hook, and must wait for nothing there. */
  static boolean isCurrent() {
    return NAME.equals(Thread.currentThread().getName());
  }

  private static ScheduledThreadPoolExecutor newExecutor() {
    var executor = new ScheduledThreadPoolExecutor(1, body -> Threads.service(NAME, body));
    executor.setRemoveOnCancelPolicy(true);
    executor.setKeepAliveTime(1, TimeUnit.SECONDS);
    executor.allowCoreThreadTimeOut(true);
    return executor;
  }
}
