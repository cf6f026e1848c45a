package dev.loopbridge.integrations.buffers;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.netty.buffer.ByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;

/** Catches the reports of Netty's own leak detector. */
final class LeakDetector implements AutoCloseable {
  private static final String CANARY = "leakOnPurpose";

  private final Logger logger = Logger.getLogger(ResourceLeakDetector.class.getName());
  private final List<String> reports = new CopyOnWriteArrayList<>();

  LeakDetector() {
    assertEquals(ResourceLeakDetector.Level.PARANOID, ResourceLeakDetector.getLevel());
    logger.setFilter(entry -> !reports.add(entry.getMessage()));
  }

  /** Returns the leaks so far. One of its own shows that the detector has looked. */
  List<String> collect() {
    leakOnPurpose();
    while (reports.stream().noneMatch(report -> report.contains(CANARY))) {
      System.gc();
      ByteBufAllocator.DEFAULT.directBuffer().release(); // It reports when it allocates.
    }
    ByteBufAllocator.DEFAULT.directBuffer().release();
    return reports.stream().filter(report -> !report.contains(CANARY)).toList();
  }

  private static void leakOnPurpose() {
    ByteBufAllocator.DEFAULT.directBuffer().writeByte(0);
  }

  @Override
  public void close() {
    logger.setFilter(null);
  }
}
