package dev.loopbridge.internal.diagnostics;

import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.WorkView;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Describes every live task. It stops no loop, so each line is true as of its own moment. */
public final class TaskDump {
  // A long chain of tasks must not make the dump's size quadratic.
  private static final int MAX_INDENT = 32;

  private TaskDump() {}

  public static String ofAllLoops() {
    StringBuilder out = new StringBuilder();
    for (Loop loop : Loop.LIVE.snapshot()) {
      List<WorkView> views = WorkView.of(loop);
      if (views.stream().anyMatch(TaskDump::isRunning)) {
        out.append("Loop ").append(Integer.toHexString(loop.hashCode())).append('\n');
        views.forEach(view -> append(out, view));
      }
    }
    return out.isEmpty() ? "No live tasks.\n" : out.toString();
  }

  public static int countLiveTasks() {
    return Loop.LIVE.snapshot().stream()
        .mapToInt(loop -> loop.liveTasks().size())
        .sum();
  }

  /** Returns whether any task that its owner has cancelled is yet to end. */
  public static boolean hasCleanUpUnderWay() {
    return Loop.LIVE.snapshot().stream()
        .flatMap(loop -> loop.liveTasks().stream())
        .anyMatch(task -> task.cancellation.wasCancelledByOwner());
  }

  private static boolean isRunning(WorkView view) {
    return view instanceof WorkView.Live live && !live.work().isDone();
  }

  private static void append(StringBuilder out, WorkView view) {
    if (view instanceof WorkView.Unread unread) {
      out.append("  Nobody has read the failure of %s: %s\n"
          .formatted(unread.description(), unread.error()));
    } else if (view instanceof WorkView.Live live) {
      String indent = "  ".repeat(1 + Math.min(live.depth(), MAX_INDENT));
      if (live.work() instanceof TaskState<?> task) {
        out.append(
            "%s\"%s\" (%s) %s\n".formatted(indent, task.name(), live.ownership(), activity(task)));
        out.append(task.formatStack(indent));
      } else {
        out.append("%s%s (%s)\n".formatted(indent, live.work().describe(), live.ownership()));
      }
    }
  }

  private static String activity(TaskState<?> task) {
    FutureState<?> awaited = task.suspension.awaited();
    return switch (task.phase()) {
      case RUNNING -> "is running";
      case LENDING -> "has lent its thread to a task below";
      case ENDED -> "has ended, and waits for its work";
      case NEW, WAITING ->
        awaited == null || awaited.isDone() ? "is ready" : waiting(task, awaited);
    };
  }

  private static String waiting(TaskState<?> task, FutureState<?> awaited) {
    long millis = TimeUnit.NANOSECONDS.toMillis(task.suspension.timeAwaited());
    return String.format(Locale.ROOT, "awaits %s for %.3f s", awaited.describe(), millis / 1e3);
  }
}
