package dev.loopbridge.test;

/** What a {@link MigrationCheck} makes happen to a watched call. */
public enum Fault {
  /** The call completes without a value. */
  EMPTY,
  /** The call fails. A stream also fails after its first item. */
  ERROR,
  /** The call never answers. A stream also falls silent after its first item. */
  NO_ANSWER,
  /** The subscriber cancels while the call is under way. */
  CANCEL
}
