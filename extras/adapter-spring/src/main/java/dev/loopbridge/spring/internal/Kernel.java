package dev.loopbridge.spring.internal;

import dev.loopbridge.internal.diagnostics.TaskDump;
import dev.loopbridge.internal.task.CurrentTask;

/** All that the starter needs of the kernel beyond its public API. */
public final class Kernel {
  private Kernel() {}

  /** Returns whether the caller may suspend. */
  public static boolean inCoroutine() {
    return CurrentTask.inCoroutine();
  }

  /** Returns the number of tasks in this JVM that have not ended. */
  public static int countLiveTasks() {
    return TaskDump.countLiveTasks();
  }

  /** Returns whether any task in this JVM has been cancelled by its owner, and has not ended. */
  public static boolean hasCleanUpUnderWay() {
    return TaskDump.hasCleanUpUnderWay();
  }
}
