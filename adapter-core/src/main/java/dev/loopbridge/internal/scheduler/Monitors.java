package dev.loopbridge.internal.scheduler;

import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import org.jspecify.annotations.Nullable;

/** Tells whether the current thread keeps another out of {@code synchronized} code. */
final class Monitors {
  private static final boolean CAN_TELL =
      OptionalClass.isPresent("java.lang.management.ManagementFactory");

  private Monitors() {}

  /**
   * Returns the class of the monitor that this thread holds and {@code blocked} waits for, if any.
   * The JDK does not say what a virtual thread waits for, so then any monitor of this thread counts.
   * Slow.
   */
  @SuppressWarnings("deprecation") // Java 17 has no threadId().
  static @Nullable String heldAgainst(Thread blocked) {
    if (!CAN_TELL) {
      return null;
    }
    long self = Thread.currentThread().getId();
    ThreadInfo waiter = ManagementFactory.getThreadMXBean().getThreadInfo(blocked.getId());
    if (waiter == null) {
      return blocked.isAlive() ? anyHeldBy(self) : null;
    }
    return waiter.getLockOwnerId() == self ? waiter.getLockInfo().getClassName() : null;
  }

  private static @Nullable String anyHeldBy(long thread) {
    ThreadInfo info =
        ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {thread}, true, false)[0];
    if (info == null) {
      return null; // The JDK does not say for a virtual thread.
    }
    MonitorInfo[] held = info.getLockedMonitors();
    return held.length == 0 ? null : held[0].getClassName();
  }
}
