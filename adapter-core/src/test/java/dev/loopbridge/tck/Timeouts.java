package dev.loopbridge.tck;

import org.reactivestreams.tck.TestEnvironment;

/** How long the TCK waits. */
final class Timeouts {
  // Spent only when a signal that must come is late, so it can be generous.
  private static final long SIGNAL_MILLIS = 10_000;
  // Spent in full each time that no signal may come. A slow machine cannot make this fail.
  private static final long SILENCE_MILLIS = 15;
  private static final long POLL_MILLIS = 5;

  private Timeouts() {}

  static TestEnvironment environment() {
    return new TestEnvironment(SIGNAL_MILLIS, SILENCE_MILLIS, POLL_MILLIS);
  }
}
