package dev.loopbridge.internal.scheduler;

import java.util.concurrent.TimeUnit;

/**
 * Decides whether a thread spins while it waits for another's turn to end. Waking a parked thread
 * takes microseconds, which is longer than many turns. But the spin is wasted if the turn is long or
 * no processor is free, so each wasted spin makes the next one rarer. A race between threads
 * can only misjudge a spin.
 */
final class SpinPolicy {
  static final boolean POSSIBLE = Runtime.getRuntime().availableProcessors() > 1;
  /** No thread spins in a loop's first steps. Most loops serve one request, and have no more. */
  static final int STEPS_BEFORE = 64;

  static final long LONGEST_SPIN = TimeUnit.MICROSECONDS.toNanos(25);

  private static final int SHORTEST_BREAK = 2;
  private static final int LONGEST_BREAK = 4096;
  private static final int BREAK_AFTER_POST = 64;

  private int nextBreak = SHORTEST_BREAK;
  private int handOffsToSkip;

  boolean isWorthSpinning() {
    return handOffsToSkip <= 0 || --handOffsToSkip <= 0;
  }

  /** Called when another thread has posted a step. That thread needs a processor too. */
  void onPost() {
    handOffsToSkip = Math.max(handOffsToSkip, BREAK_AFTER_POST);
  }

  /** Writes nothing while all spins pay off, so that each processor can keep this in its cache. */
  void onSpin(boolean paidOff) {
    if (!paidOff) {
      handOffsToSkip = nextBreak;
      nextBreak = Math.min(2 * nextBreak, LONGEST_BREAK);
    } else if (nextBreak != SHORTEST_BREAK) {
      handOffsToSkip = 0;
      nextBreak = SHORTEST_BREAK;
    }
  }
}
