package dev.loopbridge;

/** When {@link Async#waitUntil} returns. */
public enum ReturnWhen {
  /** When any operand has ended, in any way. */
  FIRST_COMPLETED,
  /** When any operand has failed, or else when all have ended. A cancel is no failure. */
  FIRST_EXCEPTION,
  /** When all operands have ended. */
  ALL_COMPLETED
}
