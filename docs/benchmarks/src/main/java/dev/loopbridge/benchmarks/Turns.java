package dev.loopbridge.benchmarks;

/** Counts the turns of players 0 and 1, and whether they alternated. */
public final class Turns {
  static final int EACH = Batch.HOPS / 2;

  // Written by the player whose turn it is.
  private int taken;
  private int outOfTurn;

  void take(int player) {
    if (taken++ % 2 != player) {
      outOfTurn++;
    }
  }

  void check() {
    if (taken != 2 * EACH || outOfTurn != 0) {
      throw new IllegalStateException(taken + " turns were taken, " + outOfTurn + " out of turn");
    }
  }
}
