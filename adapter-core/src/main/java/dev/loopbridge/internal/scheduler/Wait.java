package dev.loopbridge.internal.scheduler;

/** Somebody's wait for a loop to get so far. It can reach the holder through the inbox. */
abstract sealed class Wait extends Step permits CausedWork, IdleWait {
  static final int ANY_NUMBER_OF_TURNS = Integer.MAX_VALUE;

  private final Runnable onEnd;

  // The holder sets it, or the waiter when it gives up.
  private volatile boolean over;

  Wait(Runnable onEnd) {
    this.onEnd = onEnd;
  }

  final void end() {
    if (!over) {
      over = true;
      onEnd.run();
    }
  }

  final void giveUp() {
    over = true;
  }

  final boolean isOver() {
    return over;
  }

  @Override
  protected final RunOn runOn() {
    return RunOn.ANY_THREAD;
  }
}
