package dev.loopbridge.internal.scheduler;

import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Tells whether the current thread keeps another out of {@code synchronized} code. Slow. */
@SuppressWarnings("deprecation") // Java 17 has no threadId().
final class Monitors {
  private static final boolean CAN_TELL =
      OptionalClass.isPresent("java.lang.management.ManagementFactory");

  private Monitors() {}

  /**
   * Returns the class name of each monitor that this thread holds, by identity hash. Returns null if
   * the JDK does not say, as for a virtual thread.
   */
  static @Nullable Map<Integer, String> held() {
    long[] self = {Thread.currentThread().getId()};
    ThreadInfo info =
        CAN_TELL ? ManagementFactory.getThreadMXBean().getThreadInfo(self, true, false)[0] : null;
    if (info == null) {
      return null;
    }
    Map<Integer, String> held = new HashMap<>();
    for (LockInfo monitor : info.getLockedMonitors()) {
      held.put(monitor.getIdentityHashCode(), monitor.getClassName());
    }
    return held;
  }

  /**
   * Returns the class of the monitor that this thread holds and {@code blocked} waits for, if any.
   * The JDK does not say what a virtual thread waits for, so then any monitor of this thread counts.
   */
  static @Nullable String heldAgainst(Thread blocked) {
    if (!CAN_TELL) {
      return null;
    }
    ThreadInfo waiter = ManagementFactory.getThreadMXBean().getThreadInfo(blocked.getId());
    if (waiter != null) {
      return waiter.getLockOwnerId() == Thread.currentThread().getId()
          ? waiter.getLockInfo().getClassName()
          : null;
    }
    Map<Integer, String> held = blocked.isAlive() ? held() : null;
    return held == null || held.isEmpty()
        ? null
        : String.join(" and ", new TreeSet<>(held.values()));
  }
}
