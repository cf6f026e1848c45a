package dev.loopbridge.internal.scheduler;

import org.jspecify.annotations.Nullable;

/** A wait for a loop to fall idle. It takes no place in the ready queue. */
final class IdleWait extends Wait {

  /** Whether a loop with a blocking call under way counts as busy. */
  final boolean outlastsBlockingCalls;

  // Baton holder only.
  @Nullable
  IdleWait following;

  private int turnsLeft;

  IdleWait(Runnable onEnd, boolean outlastsBlockingCalls, int turns) {
    super(onEnd);
    this.outlastsBlockingCalls = outlastsBlockingCalls;
    this.turnsLeft = turns;
  }

  static IdleWait opening(Latch latch) {
    return new IdleWait(latch::open, false, ANY_NUMBER_OF_TURNS);
  }

  static void endAll(@Nullable IdleWait first) {
    for (IdleWait wait = first; wait != null; ) {
      IdleWait following = wait.following;
      wait.end();
      wait = following;
    }
  }

  /** Ends those of this list that have run out of turns or were given up, and returns the rest. */
  @Nullable
  IdleWait afterTurn() {
    IdleWait left = null;
    for (IdleWait wait = this; wait != null; ) {
      IdleWait following = wait.following;
      if (wait.isOver() || (wait.turnsLeft != ANY_NUMBER_OF_TURNS && --wait.turnsLeft < 0)) {
        wait.end();
      } else {
        wait.following = left;
        left = wait;
      }
      wait = following;
    }
    return left;
  }

  /** Runs only if it found the loop idle, and took the baton. */
  @Override
  protected void run() {
    end();
  }
}
