package dev.loopbridge;

import dev.loopbridge.internal.task.TaskState;
import org.jspecify.annotations.Nullable;

/**
 * A coroutine that runs beside its creator, taking turns with the other tasks of its loop.
 *
 * @param <T> the value
 */
public final class Task<T extends @Nullable Object> extends Future<T> {
  private Task(TaskState<T> task) {
    super(task);
  }

  /**
   * Returns the one public object for {@code task}. Called before it starts, or by the task itself.
   */
  static <T extends @Nullable Object> Task<T> of(TaskState<T> task) {
    return task.handle(Task::new);
  }

  /** Returns the name that this task was given, or else one like {@code Task-7}. */
  public String name() {
    return task().name();
  }

  TaskState<T> task() {
    return (TaskState<T>) state;
  }

  @Override
  public String toString() {
    return "Task[" + name() + ", " + status() + "]";
  }
}
