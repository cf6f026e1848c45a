package dev.loopbridge;

import dev.loopbridge.internal.scheduler.Action;

/** A callback that an {@link EventLoop} is yet to run. */
public final class Handle {
  private final Action call;

  Handle(Action call) {
    this.call = call;
  }

  /**
   * Keeps the callback from running and lets go of it, from any thread. Returns false if it has
   * started or was cancelled before.
   */
  public boolean cancel() {
    return call.cancel();
  }
}
