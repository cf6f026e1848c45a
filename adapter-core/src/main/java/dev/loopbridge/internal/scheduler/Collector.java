package dev.loopbridge.internal.scheduler;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.lang.ref.Cleaner;
import org.jspecify.annotations.Nullable;

/** Notices when an object is garbage-collected. Its thread starts with the first that needs it. */
public final class Collector {
  @GuardedBy("Collector.class")
  private static @Nullable Cleaner cleaner;

  private Collector() {}

  /** Returns null if the system has no thread to spare just now. */
  public static Cleaner.@Nullable Cleanable whenCollected(Object object, Runnable action) {
    Cleaner started = start();
    return started == null ? null : started.register(object, action);
  }

  private static synchronized @Nullable Cleaner start() {
    try {
      cleaner = cleaner == null ? Cleaner.create() : cleaner;
    } catch (OutOfMemoryError noThread) {
      // The next call tries again.
    }
    return cleaner;
  }
}
