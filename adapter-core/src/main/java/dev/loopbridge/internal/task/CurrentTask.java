package dev.loopbridge.internal.task;

import dev.loopbridge.internal.scheduler.Headroom;
import org.jspecify.annotations.Nullable;

/** Finds the task that is running on the current thread. */
public final class CurrentTask {
  private CurrentTask() {}

  /** Returns the task of a call that can suspend, or throws an error that names {@code call}. */
  public static TaskState<?> require(String call) {
    TaskThread thread = callersThread(call);
    thread.countSuspendingCall();
    return thread.task();
  }

  /** As {@link #require}, for a call that needs a coroutine but never suspends. */
  public static TaskState<?> caller(String call) {
    return callersThread(call).task();
  }

  private static TaskThread callersThread(String call) {
    Headroom.ensure();
    Role role = Role.CURRENT.get();
    if (role instanceof TaskThread thread && thread.isInCoroutine()) {
      return thread;
    }
    throw Misuse.outsideCoroutine(call, role);
  }

  /** Returns whether the current thread is running a coroutine, and so may suspend. */
  public static boolean inCoroutine() {
    return Role.CURRENT.get() instanceof TaskThread thread && thread.isInCoroutine();
  }

  /** Returns the task whose turn it is on this thread, even if operators are running just now. */
  public static @Nullable TaskState<?> orNull() {
    return Role.CURRENT.get() instanceof TaskThread thread
            && thread.task().phase() == TaskState.Phase.RUNNING
        ? thread.task()
        : null;
  }

  /** Runs code in which the current task, if there is one, must not suspend. */
  public static void runOutside(Runnable code) {
    if (Role.CURRENT.get() instanceof TaskThread thread) {
      thread.stepOutside();
      try {
        code.run();
      } finally {
        thread.stepInside();
      }
    } else {
      code.run();
    }
  }
}
