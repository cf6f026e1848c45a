package dev.loopbridge.spring.internal;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.Coroutine;
import dev.loopbridge.internal.diagnostics.TaskDump;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Discards;
import dev.loopbridge.internal.task.InlineScope;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.ThreadRole;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** All that the starter needs of the kernel beyond its public API. */
public final class Kernel {
  private Kernel() {}

  /** Returns whether the caller may suspend. */
  public static boolean inCoroutine() {
    return CurrentTask.inCoroutine();
  }

  /** Returns whether the caller is a coroutine with a Context, where Reactor refuses to block. */
  public static boolean inCoroutineWithContext() {
    return inCoroutine() && caller().environment() != null;
  }

  /** Returns how many cancels the caller was thrown and nobody has withdrawn; 0 outside coroutines. */
  public static int standingCancels() {
    TaskState<?> task = CurrentTask.orNull();
    return task == null ? 0 : task.cancellation.standingCancels();
  }

  /** Runs {@code code} on this thread as an operator would run: any call that could suspend fails. */
  public static @Nullable Object callOutsideCoroutine(Callable<@Nullable Object> code)
      throws Exception {
    FutureTask<@Nullable Object> call = new FutureTask<>(code);
    ThreadRole.runOutsideCoroutine(call);
    try {
      return call.get();
    } catch (ExecutionException e) {
      throw Failures.asException(requireNonNull(e.getCause()));
    }
  }

  /**
   * As {@code Async.scope}, but suspends only for the body or its work. If the body returns before a
   * cancel reaches it or any of that work, as after a commit, this returns its result.
   */
  @SuppressWarnings("NullAway") // NullAway cannot see that a Coroutine may return null.
  public static @Nullable Object attempt(Coroutine<@Nullable Object> body) throws Exception {
    TaskState<?> task = CurrentTask.require("scope()");
    task.suspension.checkpointWithoutYield();
    return InlineScope.runAttempt(task, body::await);
  }

  /** Gives a value that no call will return to the calling task's discard hook. */
  public static void discard(@Nullable Object value) {
    Discards.discard(caller().environment(), value);
  }

  /** Reports a failure that no call will throw, as one that nobody awaited is reported. */
  public static void report(Throwable failure) {
    caller().unread().report(failure);
  }

  /** Returns the number of tasks in this JVM that have not ended. */
  public static int countLiveTasks() {
    return TaskDump.countLiveTasks();
  }

  /** Returns whether any task in this JVM has been cancelled by its owner, and has not ended. */
  public static boolean hasCleanUpUnderWay() {
    return TaskDump.hasCleanUpUnderWay();
  }

  private static TaskState<?> caller() {
    return CurrentTask.caller("The starter's advice");
  }
}
