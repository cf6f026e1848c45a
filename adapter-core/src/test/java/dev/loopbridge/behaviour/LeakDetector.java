package dev.loopbridge.behaviour;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.netty.buffer.ByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a class of tests after which Netty's own leak detector has something to report. */
public final class LeakDetector implements BeforeAllCallback, AfterAllCallback {
  private static final String CANARY = "leakOnPurpose";

  private final Logger logger = Logger.getLogger(ResourceLeakDetector.class.getName());
  private final List<String> reports = new CopyOnWriteArrayList<>();

  @Override
  public void beforeAll(ExtensionContext tests) {
    assertEquals(ResourceLeakDetector.Level.PARANOID, ResourceLeakDetector.getLevel());
    logger.setFilter(entry -> !reports.add(entry.getMessage()));
  }

  /** Returns the leaks so far. One of its own shows that the detector has looked. */
  private List<String> collect(ExtensionContext tests) {
    leakOnPurpose(tests.getDisplayName());
    while (reports.stream().noneMatch(report -> report.contains(CANARY))) {
      System.gc();
      ByteBufAllocator.DEFAULT.directBuffer().release(); // It reports when it allocates.
    }
    ByteBufAllocator.DEFAULT.directBuffer().release();
    return reports.stream().filter(report -> !report.contains(CANARY)).toList();
  }

  /** Netty reports a leak once only, so each needs its own {@code hint}. */
  private static void leakOnPurpose(String hint) {
    ByteBufAllocator.DEFAULT.directBuffer().touch(hint);
  }

  @Override
  public void afterAll(ExtensionContext tests) {
    List<String> leaks = collect(tests);
    logger.setFilter(null);
    assertEquals(List.of(), leaks);
  }
}
