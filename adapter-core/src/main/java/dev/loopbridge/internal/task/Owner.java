package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;

/**
 * A body, as the owner of the work that it starts. A plain owner is the body of {@code run}, of
 * {@code loop.createTask} or of {@code shield}. It only cancels its daemons when it ends. A {@link
 * Scope} also waits for its work. Its Javadoc compares the two.
 */
class Owner {
  final TaskState<?> body;
  final Loop loop;

  // Baton holder only. Whether any work ends with the body, so that it is worth looking for.
  private boolean hasHelpers;

  Owner(TaskState<?> body) {
    this.body = body;
    this.loop = body.loop;
  }

  /** Makes a task that is being shielded the owner of what it has started. */
  static Owner ofShielded(TaskState<?> task) {
    Owner owner = new Owner(task);
    owner.noteHelper();
    return owner;
  }

  final void noteHelper() {
    hasHelpers = true;
  }

  /** Helpers end with the body. One that is started later ends with the task that started it. */
  final void onTaskEnd(TaskState<?> task) {
    if (body.isDone() && hasHelpers) {
      Sweep.cancelHelpers(task, this);
    }
  }

  @GuardedBy("loop.tree")
  void countWork(int change) {}
}
