package dev.loopbridge.internal.kernel;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The loops that have live work, for task dumps and the watchdog. Each subscription joins and leaves
 * once, so most take a random slot of a table: the shared counter of a concurrent set alone would be
 * a tenth of what a subscription costs.
 */
final class LiveLoops {
  private static final int NO_SLOT = -1;
  private static final AtomicReferenceArray<@Nullable Loop> SLOTS =
      new AtomicReferenceArray<>(4096);
  private static final Set<Loop> OVERFLOW = ConcurrentHashMap.newKeySet();

  static {
    Watchdog.start();
  }

  private LiveLoops() {}

  /** Returns the ticket to leave with. */
  static int join(Loop loop) {
    int slot = ThreadLocalRandom.current().nextInt(SLOTS.length());
    if (SLOTS.compareAndSet(slot, null, loop)) {
      return slot;
    }
    OVERFLOW.add(loop);
    return NO_SLOT;
  }

  static void leave(Loop loop, int ticket) {
    if (ticket == NO_SLOT) {
      OVERFLOW.remove(loop);
    } else {
      SLOTS.setRelease(ticket, null);
    }
  }

  static Set<Loop> snapshot() {
    Set<Loop> loops = new LinkedHashSet<>(OVERFLOW);
    for (int slot = 0; slot < SLOTS.length(); slot++) {
      Loop loop = SLOTS.get(slot);
      if (loop != null) {
        loops.add(loop);
      }
    }
    return loops;
  }
}
