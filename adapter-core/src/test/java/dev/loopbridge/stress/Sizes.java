package dev.loopbridge.stress;

import dev.loopbridge.internal.scheduler.ThreadKind;

/** How many tasks a test starts. */
final class Sizes {
  private static final boolean FULL =
      ThreadKind.chosen() == ThreadKind.VIRTUAL || Boolean.getBoolean("stress.full");

  private Sizes() {}

  /** Where each task starts a platform thread, the full number takes too long for every build. */
  static int tasks(int full, int onPlatformThreads) {
    return FULL ? full : onPlatformThreads;
  }
}
