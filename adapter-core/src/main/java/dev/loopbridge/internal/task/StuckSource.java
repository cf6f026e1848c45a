package dev.loopbridge.internal.task;

/**
 * Stops a source that keeps a task inside its {@code request}, if a cancel of that task is certain.
 * The task holds the baton, so no timer can fire until the source lets go. A cancel that never came
 * would leave the task waiting for a source that has been stopped.
 */
public final class StuckSource {
  private StuckSource() {}

  /** From any thread. What it reads may be stale only once that source's await is over. */
  public static void stopIfCancelled(TaskState<?> task) {
    Source source = task.cancellation.awaitedSource();
    if (source != null
        && task.phase() == TaskState.Phase.RUNNING
        && (task.cancellation.mustThrowOwnerCancel() || isTimedOut(task))) {
      source.cancel();
    }
  }

  /** Looks at the timeouts on the task's stack, which include those around a {@code scope}. */
  private static boolean isTimedOut(TaskState<?> stuck) {
    for (TaskState<?> task = stuck; task != null; task = task.lender()) {
      for (Block block = task.block(); block != null; block = block.outer) {
        if (block.isUncancellable() || block.isPastDeadline()) {
          return !block.isUncancellable();
        }
      }
      if (task.cancellation.wasCancelledByOwner()) {
        return false; // It is cleaning up, and its lender does not cancel it twice.
      }
    }
    return false;
  }
}
