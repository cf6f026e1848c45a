package dev.loopbridge.stress;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.List;

/** Tells whether the heap of a forked program grows with the work that it does. */
final class Heap {
  /** How often to measure: after a warm-up, and after each third of the work. */
  static final int READINGS = 4;

  // Less than one object for each step of the shortest run.
  private static final int ALLOWED_GROWTH = 32 * 1024;
  private static final List<MemoryPoolMXBean> POOLS = ManagementFactory.getMemoryPoolMXBeans();

  private Heap() {}

  /** Counts what a full collection left, which later allocations do not change. */
  static int used() {
    System.gc();
    return Math.toIntExact(POOLS.stream()
        .map(MemoryPoolMXBean::getCollectionUsage)
        .mapToLong(usage -> usage == null ? 0 : usage.getUsed())
        .sum());
  }

  /**
   * A leak shows between every two readings. What does not is classes that load late, or threads
   * that a busy machine is slow to end.
   */
  static void assertFlat(List<Integer> readings) {
    assertEquals(READINGS, readings.size());
    int leastGrowth = Integer.MAX_VALUE;
    for (int i = 1; i < READINGS; i++) {
      leastGrowth = Math.min(leastGrowth, readings.get(i) - readings.get(i - 1));
    }
    assertTrue(leastGrowth < ALLOWED_GROWTH, "The heap grew: " + readings);
  }
}
