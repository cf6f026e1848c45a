package dev.loopbridge.internal.diagnostics;

import dev.loopbridge.internal.scheduler.Clock;
import dev.loopbridge.internal.scheduler.ThreadKind;
import dev.loopbridge.internal.task.Loop;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A loop that the watchdog looks after for as long as it has work. */
public final class WatchedLoop extends Loop {
  /** Takes {@code dropped} as {@link Loop} does, and runs on the JVM's chosen kind of thread. */
  public WatchedLoop(Clock clock, @Nullable Consumer<Throwable> dropped) {
    super(clock, ThreadKind.chosen(), dropped);
  }

  @Override
  protected void onLive() {
    Watchdog.ensureOnDuty();
  }
}
