package dev.loopbridge.internal.task;

/**
 * Stops a source that keeps a task inside its {@code request} past a timeout or an owner's cancel.
 * The task holds the baton, so no timer can fire until the source lets go.
 */
public final class StuckSource {
  private static final int MAX_SUPERVISORS = 1_000;

  private StuckSource() {}

  /** From any thread. What it reads may be stale only once that source's await is over. */
  public static void stopIfCancelled(TaskState<?> task) {
    Source source = task.cancellation.attached();
    if (source != null
        && task.phase() == TaskState.Phase.RUNNING
        && (task.cancellation.isOwnersDue() || isTimedOut(task))) {
      source.cancel();
    }
  }

  private static boolean isTimedOut(TaskState<?> stuck) {
    Member next = stuck;
    for (int hops = 0; next != null && hops < MAX_SUPERVISORS; hops++) {
      TaskState<?> task = next instanceof Block home ? home.task : (TaskState<?>) next;
      Block block = next instanceof Block home ? home : task.block();
      for (; block != null; block = block.outer) {
        if (block.isUncancellable() || block.isPastDeadline()) {
          return !block.isUncancellable();
        }
      }
      next = task.supervisor();
    }
    return false;
  }
}
