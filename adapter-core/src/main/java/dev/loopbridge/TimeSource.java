package dev.loopbridge;

import dev.loopbridge.internal.diagnostics.WatchedLoop;
import dev.loopbridge.internal.scheduler.Clock;
import dev.loopbridge.internal.scheduler.JumpingClock;
import dev.loopbridge.internal.task.Loop;
import java.util.function.Supplier;

/** Where a loop takes its time from. */
public final class TimeSource {
  private static final TimeSource SYSTEM = new TimeSource(Clock::system);
  private static final TimeSource VIRTUAL = new TimeSource(JumpingClock::new);

  private final Supplier<Clock> clocks;

  private TimeSource(Supplier<Clock> clocks) {
    this.clocks = clocks;
  }

  /** Returns real time, from {@link System#nanoTime}. */
  public static TimeSource system() {
    return SYSTEM;
  }

  /**
   * Returns time for tests. Each loop gets a clock of its own, which stands still while the loop or
   * a {@link Async#toThread} call of it runs, and otherwise jumps to the next timer. It waits
   * for the builders that the loop's tasks await, but for no other thread or loop.
   */
  public static TimeSource virtual() {
    return VIRTUAL;
  }

  Loop newLoop() {
    return new WatchedLoop(clocks.get(), null);
  }
}
