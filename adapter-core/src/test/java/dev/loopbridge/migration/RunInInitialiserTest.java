package dev.loopbridge.migration;

import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.sleep;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.contract.Fixture;
import org.junit.jupiter.api.Test;

class RunInInitialiserTest extends Fixture {
  @Test
  void runInAStaticInitialiserDoesNotDeadlock() {
    assertEquals("loaded", Settings.VALUE);
  }

  /** Its lambdas belong to the class, so any other thread that ran one would wait for this one. */
  private static final class Settings {
    static final String VALUE = load();

    private static String load() {
      try {
        return run(() -> {
          sleep(ofMillis(1));
          return scope(() -> "loaded");
        });
      } catch (Exception e) {
        throw new AssertionError(e);
      }
    }
  }
}
