package dev.loopbridge.test;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * The waits of one check for threads that it cannot see. These take real time, so none is made again
 * once it has been in vain. The check's thread alone uses it.
 */
final class RealWaits {
  private static final Duration LIMIT = Duration.ofSeconds(1);

  private final Set<String> silentMethods = new HashSet<>();
  private boolean hasWaitedForForm;

  /** Gives the fake of {@code method} time to answer on a thread of its own. */
  void forFake(String method, Answer answer) {
    if (!silentMethods.contains(method) && !answer.awaitEnd(LIMIT)) {
      silentMethods.add(method);
    }
  }

  /** Gives a form that waits for another thread time to show it. {@code look} throws once it has. */
  void forForm(Runnable look) {
    long end = System.nanoTime() + LIMIT.toNanos();
    while (!hasWaitedForForm && System.nanoTime() - end < 0) {
      LockSupport.parkNanos(LIMIT.toNanos() / 100);
      look.run();
    }
    hasWaitedForForm = true;
  }
}
