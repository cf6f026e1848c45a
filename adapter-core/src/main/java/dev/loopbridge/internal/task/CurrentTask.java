package dev.loopbridge.internal.task;

import dev.loopbridge.internal.scheduler.Headroom;
import org.jspecify.annotations.Nullable;

/** Finds the task, or the loop, that is running on the current thread. */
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
    ThreadRole role = ThreadRole.CURRENT.get();
    if (role instanceof TaskThread thread && thread.isInCoroutine()) {
      return thread;
    }
    throw outsideCoroutine(call, role);
  }

  private static IllegalStateException outsideCoroutine(String call, @Nullable ThreadRole role) {
    String reason = role != null
        ? role.whyItCannotSuspend()
        : "on thread \"" + Thread.currentThread().getName() + "\", which is not running a"
            + " coroutine. Wrap the calling code in mono(() -> ...), single(() -> ...) or"
            + " Async.run(() -> ...); in an operator's lambda, return mono(() -> ...) from flatMap.";
    return new IllegalStateException(call + " was called " + reason);
  }

  /** Returns the loop of the calling coroutine or loop callback. */
  public static Loop loop(String call) {
    return ThreadRole.CURRENT.get() instanceof Loop loop ? loop : caller(call).loop;
  }

  /** As {@link #loop}, but also in an operator that runs on the thread of a task. */
  public static Loop loopEvenInOperator(String call) {
    TaskState<?> task = orNull();
    return task != null ? task.loop : loop(call);
  }

  /** Returns the loop that the current thread works for, even after its task has ended. */
  public static @Nullable Loop loopOfThread() {
    ThreadRole role = ThreadRole.CURRENT.get();
    if (role instanceof TaskThread thread) {
      return thread.task().loop;
    }
    return role instanceof Loop loop ? loop : null;
  }

  /** Returns whether the current thread is running a coroutine, and so may suspend. */
  public static boolean inCoroutine() {
    return ThreadRole.CURRENT.get() instanceof TaskThread thread && thread.isInCoroutine();
  }

  /** Returns the task whose turn it is on this thread, even if operators are running just now. */
  public static @Nullable TaskState<?> orNull() {
    return ThreadRole.CURRENT.get() instanceof TaskThread thread
            && thread.task().phase() == TaskState.Phase.RUNNING
        ? thread.task()
        : null;
  }
}
