package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;

/** A body that has no other above it: that of a builder, a scope, or a task that nobody owns. */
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
  static Owner ofFreed(TaskState<?> task) {
    Owner owner = new Owner(task);
    owner.noteHelper();
    return owner;
  }

  final void noteHelper() {
    hasHelpers = true;
  }

  /** Cancels the helpers that end with the body, or, once that has ended, with {@code task}. */
  final void onTaskEnd(TaskState<?> task) {
    if (body.isDone() && hasHelpers) {
      Sweep.cancelHelpers(task, this, task == body);
    }
  }

  @GuardedBy("loop.lock")
  void countWork(int change) {}
}
