package dev.loopbridge.internal.scheduler;

import java.lang.management.ManagementFactory;
import java.lang.management.PlatformManagedObject;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * One more carrier for the JDK's scheduler, while a waiting virtual thread keeps its carrier. Without
 * it, a JVM with one processor has none left for the next task. The waiting thread has too little stack
 * to add it, so a new thread does that.
 */
final class SpareCarrier implements Runnable {
  /** Earlier JDKs add a carrier themselves, up to 256 in all. */
  private static final boolean IS_OURS_TO_ADD = Runtime.version().feature() >= 24;

  private static final String NAME = "loopbridge-spare-carrier";
  private static final long BETWEEN_NUDGES = TimeUnit.MILLISECONDS.toNanos(10);
  private static final String SCHEDULER = "jdk.management.VirtualThreadSchedulerMXBean";
  private static final AtomicBoolean WARNED = new AtomicBoolean();

  private final Thread keeper = Threads.service(NAME, this);
  private volatile boolean released;
  private volatile boolean carrierWasFree;

  /** Does nothing, but loads this class while there is stack for that. */
  static void load() {}

  void request() {
    try {
      if (IS_OURS_TO_ADD) {
        keeper.start();
      }
    } catch (OutOfMemoryError noThread) {
      // Then there is none for a carrier either.
    }
  }

  void release() {
    released = true;
    LockSupport.unpark(keeper);
  }

  @Override
  public void run() {
    if (OptionalClass.isPresent(SCHEDULER)) {
      keepUntilReleased();
    } else if (!WARNED.getAndSet(true)) {
      Log.warn("A virtual thread is too deep in calls to leave its carrier while it waits, so other"
          + " virtual threads may stop. To let another carrier stand in, add the module"
          + " jdk.management to the runtime.");
    }
  }

  private void keepUntilReleased() {
    changeParallelism(1);
    try {
      while (!released) {
        if (carrierWasFree) {
          LockSupport.park(this);
        } else {
          nudgeScheduler();
          LockSupport.parkNanos(this, BETWEEN_NUDGES);
        }
        Thread.interrupted();
      }
    } finally {
      changeParallelism(-1);
    }
  }

  /**
   * The scheduler starts a carrier only when work enters an empty queue. It picks the queue by the
   * thread that submits, so each try comes from a new thread.
   */
  private void nudgeScheduler() {
    Threads.service(NAME, () -> Threads.startVirtual(() -> carrierWasFree = true))
        .start();
  }

  // By reflection, because the library is compiled for Java 17.
  private static synchronized void changeParallelism(int change) {
    try {
      var type = Class.forName(SCHEDULER).asSubclass(PlatformManagedObject.class);
      Object scheduler = ManagementFactory.getPlatformMXBean(type);
      int now = (int) type.getMethod("getParallelism").invoke(scheduler);
      type.getMethod("setParallelism", int.class).invoke(scheduler, Math.max(1, now + change));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(
          "The number of carriers cannot be set on Java " + Runtime.version(), e);
    }
  }
}
