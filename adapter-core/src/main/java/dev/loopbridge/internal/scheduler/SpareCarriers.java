package dev.loopbridge.internal.scheduler;

import java.lang.management.ManagementFactory;
import java.lang.management.PlatformManagedObject;

/**
 * Gives the JDK's scheduler one more carrier for each task that keeps a carrier while it waits.
 * Without that, a JVM with one processor has none left for the next task. Before Java 24, the JDK
 * does this itself.
 */
public final class SpareCarriers {
  private static final String SCHEDULER = "jdk.management.VirtualThreadSchedulerMXBean";

  private int added;

  /** Adds or takes back carriers. Not for the waiting thread, which has too little stack. */
  public void adjust() {
    int wanted = LoopThread.ON_CARRIERS.get();
    if (wanted != added && OptionalClass.isPresent(SCHEDULER)) {
      changeParallelism(wanted - added);
      Threads.startVirtual(Action.NOTHING); // The scheduler starts a carrier only for new work.
    }
    added = wanted;
  }

  // By reflection, because the library is compiled for Java 17.
  private static void changeParallelism(int change) {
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
