package dev.loopbridge.internal.scheduler;

import java.util.concurrent.TimeUnit;

/**
 * Decides when the thread whose turn is the next but one waits for it awake. Waking a parked thread
 * takes microseconds, which is more than many a turn does. But the spin is wasted if the turn is long
 * or no processor is free, so each that fails makes the next one rarer. Baton holder only.
 */
final class Rally {
  static final boolean POSSIBLE = Runtime.getRuntime().availableProcessors() > 1;
  /** Most loops serve one request, and hand over less often than this. */
  static final int STEPS_BEFORE = 64;

  static final long LONGEST_SPIN = TimeUnit.MICROSECONDS.toNanos(25);

  private static final int SHORTEST_BREAK = 2;
  private static final int LONGEST_BREAK = 4096;

  private int nextBreak = SHORTEST_BREAK;
  private int handOffsToSkip;

  boolean isWorthSpinning() {
    return handOffsToSkip == 0 || --handOffsToSkip == 0;
  }

  void onSpin(boolean gotTheBaton) {
    handOffsToSkip = gotTheBaton ? 0 : nextBreak;
    nextBreak = gotTheBaton ? SHORTEST_BREAK : Math.min(2 * nextBreak, LONGEST_BREAK);
  }
}
