package dev.loopbridge;

import dev.loopbridge.internal.kernel.Clock;
import dev.loopbridge.internal.kernel.Loop;
import dev.loopbridge.internal.kernel.Threads;
import java.util.function.Supplier;

/** Where a loop takes its time from. */
public final class TimeSource {
  private static final TimeSource SYSTEM = new TimeSource(() -> Clock.SYSTEM);
  private static final TimeSource VIRTUAL = new TimeSource(Clock.Jumping::new);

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
   * a {@link Async#toThread} call of it runs, and otherwise jumps to the next timer. It does not
   * wait for other threads or loops.
   */
  public static TimeSource virtual() {
    return VIRTUAL;
  }

  Loop newLoop() {
    return new Loop(PublicModel.INSTANCE, clocks.get(), Threads.FACTORY, null);
  }
}
