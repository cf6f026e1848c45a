package dev.loopbridge;

import dev.loopbridge.internal.scheduler.Action;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.Loop;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The state that a sleeping task awaits. */
final class Sleep extends FutureState<@Nullable Void> implements Runnable {
  private final Action timer;

  Sleep(Loop loop, Duration duration) {
    super(loop, null);
    // The caller holds the baton, so the timer cannot fire before this constructor returns.
    this.timer = loop.schedule(loop.clock.after(duration), RunOn.ANY_THREAD, this);
  }

  @Override
  public void run() {
    complete(null);
  }

  @Override
  protected void onDone() {
    timer.cancel();
  }

  @Override
  public String describe() {
    return "a sleep";
  }
}
