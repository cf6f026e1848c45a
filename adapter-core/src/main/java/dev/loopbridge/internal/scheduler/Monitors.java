package dev.loopbridge.internal.scheduler;

import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import org.jspecify.annotations.Nullable;

/** Tells whether the current thread is inside {@code synchronized} code. */
final class Monitors {
  private static final boolean CAN_TELL =
      OptionalClass.isPresent("java.lang.management.ManagementFactory");

  private Monitors() {}

  /** Returns the class of a monitor that this thread holds, or null if none is known. Slow. */
  @SuppressWarnings("deprecation") // Java 17 has no threadId().
  static @Nullable String heldByThisThread() {
    if (!CAN_TELL) {
      return null;
    }
    long[] self = {Thread.currentThread().getId()};
    ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(self, true, false)[0];
    if (info == null) {
      return null; // The JDK does not say for a virtual thread.
    }
    MonitorInfo[] held = info.getLockedMonitors();
    return held.length == 0 ? null : held[0].getClassName();
  }
}
