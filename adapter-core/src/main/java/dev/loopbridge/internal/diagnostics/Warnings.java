package dev.loopbridge.internal.diagnostics;

import dev.loopbridge.internal.scheduler.BlockingThreads;
import dev.loopbridge.internal.scheduler.Log;
import dev.loopbridge.internal.scheduler.Stacks;
import dev.loopbridge.internal.scheduler.ThreadKind;
import dev.loopbridge.internal.task.TaskState;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the watchdog logs. */
final class Warnings {
  private static final int STACKS_SHOWN = 3;

  private static final String STALLS = " has held its event loop for over a second while other"
      + " work waits. Move a blocking call into toThread(...), await instead of calling block(),"
      + " and use an AsyncLock for a lock that is held across an await.";
  private static final String STARVES = " has run for over a second without suspending, while"
      + " other loops wait for a processor. Move the computation into toThread(...), or call"
      + " sleep(Duration.ZERO) now and then.";
  private static final String PINNING =
      " The cause may be pinning: before Java 24, a virtual thread"
          + " that waits inside synchronized code keeps its carrier thread, and once all carriers are"
          + " pinned no task can run. Set " + ThreadKind.PROPERTY + " to platform or pooled, or use"
          + " Java 24 or later.";

  private Warnings() {}

  /** {@code task} is null for a loop callback. */
  static void longTurn(@Nullable TaskState<?> task, Thread holder, boolean holdsUpItsOwnLoop) {
    warn((task != null ? "Task \"" + task.name() + "\"" : "A loop callback")
        + (holdsUpItsOwnLoop ? STALLS : STARVES)
        + (ThreadKind.canPinCarriers() ? PINNING : "")
        + "\n" + Stacks.format(holder, false, ""));
  }

  /** Takes the tasks that were the last to run on the loops that wait. */
  static void noCarrier(List<? extends TaskState<?>> suspects) {
    warn("Tasks have waited over a second for a carrier thread." + PINNING + "\n"
        + suspects.stream()
            .limit(STACKS_SHOWN)
            .map(task ->
                "  \"" + task.name() + "\" suspended just before\n" + task.formatStack("  "))
            .collect(Collectors.joining()));
  }

  static void jam(BlockingThreads.Jam jam) {
    warn("A toThread call has waited ten seconds for one of the 256 places, and " + jam.waiting()
        + " are waiting in all. A cancelled call keeps its place until its work returns, so give"
        + " that work a timeout of its own, or pass toThread an executor.\n"
        + jam.holders().stream()
            .limit(STACKS_SHOWN)
            .map(holder -> "  A call that holds a place\n" + Stacks.format(holder, false, "  "))
            .collect(Collectors.joining()));
  }

  private static void warn(String message) {
    Log.warn(message.stripTrailing());
  }
}
