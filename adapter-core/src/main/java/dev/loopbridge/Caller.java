package dev.loopbridge;

import dev.loopbridge.internal.scheduler.HookedWork;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Environment;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.UnreadOutcomes;
import org.jspecify.annotations.Nullable;

/** Whoever is starting work: a task, or else a callback of {@code loop}, whose work has no owner. */
record Caller(Loop loop, @Nullable TaskState<?> task) {
  /** Returns the current caller, or throws an error that names {@code call}. */
  static Caller of(String call) {
    return new Caller(CurrentTask.loop(call), CurrentTask.orNull());
  }

  static Caller of(TaskState<?> task) {
    return new Caller(task.loop, task);
  }

  UnreadOutcomes unread() {
    return task == null ? loop.unread : task.unread();
  }

  @Nullable
  Environment environment() {
    return task == null ? null : task.environment();
  }

  <T extends @Nullable Object> Task<T> start(@Nullable String name, Awaitable<T> body) {
    return start(name, body, false);
  }

  <T extends @Nullable Object> Task<T> start(
      @Nullable String name, Awaitable<T> body, boolean daemon) {
    Task<T> started = prepare(name, body);
    if (task == null) {
      started.task().startUnowned(null);
    } else {
      started.task().startUnder(task, daemon);
    }
    return started;
  }

  <T extends @Nullable Object> Task<T> startUnowned(Awaitable<T> body) {
    Task<T> started = prepare(null, body);
    started.task().startUnowned(task);
    return started;
  }

  <T extends @Nullable Object> Future<T> ensureFuture(Awaitable<T> awaitable) {
    return awaitable instanceof Future<T> future ? future : start(null, awaitable);
  }

  /** Returns a task that has the caller's context, and is yet to be started. */
  <T extends @Nullable Object> Task<T> prepare(@Nullable String name, Awaitable<T> body) {
    return Task.of(new TaskState<>(unread(), name, environment(), HookedWork.of(body::await)));
  }
}
