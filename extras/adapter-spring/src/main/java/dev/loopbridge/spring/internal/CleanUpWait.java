package dev.loopbridge.spring.internal;

import static dev.loopbridge.Async.dumpTasks;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** A wait, at shutdown, for cancelled bodies to finish their clean-up. */
public final class CleanUpWait {
  private static final Log log = LogFactory.getLog(CleanUpWait.class);
  private static final Duration LIMIT = Duration.ofSeconds(10);
  private static final long POLL_MILLIS = 10;

  private CleanUpWait() {}

  /** Blocks until {@code finished} holds. After ten seconds, logs the tasks and returns false. */
  public static boolean until(BooleanSupplier finished, String nextStep) {
    return until(finished, nextStep, LIMIT);
  }

  static boolean until(BooleanSupplier finished, String nextStep, Duration limit) {
    long start = System.nanoTime();
    try {
      while (!finished.getAsBoolean()) {
        if (System.nanoTime() - start > limit.toNanos()) {
          log.warn(nextStep + ", though tasks still run after " + limit.toSeconds() + " s. Keep"
              + " clean-ups short, and throw a cancel again if you catch it.\n"
              + dumpTasks());
          return false;
        }
        Thread.sleep(POLL_MILLIS);
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
