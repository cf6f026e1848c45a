package dev.loopbridge.lint;

/** What becomes of a publisher or a stage. */
enum Fate {
  /** It reaches code that may subscribe to it, or wait for it. */
  KEPT,
  /** It is wrapped, in a type that no longer says what it holds. */
  LOST,
  /** It is the result of a block, and the code that gets that result never takes it out. */
  UNREAD,
  DROPPED
}
