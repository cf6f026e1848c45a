package dev.loopbridge.internal.scheduler;

import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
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
   *
   * @param lent a monitor that does not count, as this thread is about to let go of it
   */
  @SuppressWarnings("deprecation") // Java 17 has no threadId().
  static @Nullable String heldAgainst(Thread blocked, @Nullable Object lent) {
    if (!CAN_TELL) {
      return null;
    }
    long self = Thread.currentThread().getId();
    ThreadInfo waiter = ManagementFactory.getThreadMXBean().getThreadInfo(blocked.getId());
    if (waiter == null) {
      return blocked.isAlive() ? anyHeldBy(self, lent) : null;
    }
    return waiter.getLockOwnerId() == self && !isOf(waiter.getLockInfo(), lent)
        ? waiter.getLockInfo().getClassName()
        : null;
  }

  private static @Nullable String anyHeldBy(long thread, @Nullable Object lent) {
    ThreadInfo info =
        ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {thread}, true, false)[0];
    if (info == null) {
      return null; // The JDK does not say for a virtual thread.
    }
    for (LockInfo held : info.getLockedMonitors()) {
      if (!isOf(held, lent)) {
        return held.getClassName();
      }
    }
    return null;
  }

  private static boolean isOf(LockInfo monitor, @Nullable Object object) {
    return object != null && monitor.getIdentityHashCode() == System.identityHashCode(object);
  }
}
