package dev.loopbridge.internal.task;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What a thread is doing for the library: running tasks, a loop's callbacks, or a blocking call. */
public interface ThreadRole {
  /** Null on a thread that does none of these. */
  ThreadLocal<@Nullable ThreadRole> CURRENT = new ThreadLocal<>();

  /** Runs code in which the current task, if there is one, must not suspend. */
  static void runOutsideCoroutine(Runnable code) {
    ThreadRole role = CURRENT.get();
    if (role == null) {
      code.run();
      return;
    }
    role.stepOutside();
    try {
      code.run();
    } finally {
      role.stepInside();
    }
  }

  /** Completes "await() was called ..." with why it cannot suspend here, and what to write. */
  String whyItCannotSuspend();

  /** Until {@link #stepInside}, code runs on this thread that must not suspend. */
  default void stepOutside() {}

  default void stepInside() {}

  default boolean isBlockingCall() {
    return false;
  }

  /** Returns the "is running" flag of the {@code toThread} call that this is, or that started it. */
  default @Nullable AtomicBoolean nearestBlockingCall() {
    return null;
  }
}
