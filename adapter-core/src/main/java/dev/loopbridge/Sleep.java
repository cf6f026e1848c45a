package dev.loopbridge;

import dev.loopbridge.internal.kernel.Call;
import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Loop;
import dev.loopbridge.internal.kernel.Place;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The cell that a sleeping task awaits. */
final class Sleep extends Cell<@Nullable Void> implements Runnable {
  private final Call timer;

  Sleep(Loop loop, Duration duration) {
    super(loop, null);
    // The caller holds the baton, so the timer cannot fire before this constructor returns.
    this.timer = loop.schedule(loop.clock.after(duration), Place.ANYWHERE, this);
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
