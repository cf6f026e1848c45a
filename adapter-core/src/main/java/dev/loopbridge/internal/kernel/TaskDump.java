package dev.loopbridge.internal.kernel;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Describes every live task. It stops no loop, so each line is true as of its own moment. */
public final class TaskDump {
  // A long chain of tasks must not make the dump's size quadratic.
  private static final int MAX_INDENT = 32;

  private record Line(Work<?> work, int depth, @Nullable Fiber<?> owner, boolean daemon) {}

  private TaskDump() {}

  public static String ofAllLoops() {
    StringBuilder out = new StringBuilder();
    for (Loop loop : LiveLoops.snapshot()) {
      List<Line> lines = new ArrayList<>();
      loop.ring.visit((work, depth) -> lines.add(new Line(work, depth, work.owner, work.daemon)));
      if (lines.stream().anyMatch(line -> !line.work().isDone())) {
        out.append("Loop ").append(Integer.toHexString(loop.hashCode())).append('\n');
        lines.forEach(line -> append(out, line));
      }
    }
    return out.isEmpty() ? "No live tasks.\n" : out.toString();
  }

  private static void append(StringBuilder out, Line line) {
    String indent = "  ".repeat(1 + Math.min(line.depth(), MAX_INDENT));
    out.append(indent);
    if (line.work() instanceof Fiber<?> fiber) {
      out.append('"')
          .append(fiber.name())
          .append("\" (")
          .append(ownership(line))
          .append(") ");
      out.append(activity(fiber)).append('\n');
      Thread thread = fiber.own.thread;
      if (thread != null) {
        appendFrames(out, indent, withoutParking(thread.getStackTrace(), fiber));
      }
    } else {
      out.append(line.work().describe()).append(" (").append(ownership(line)).append(")\n");
    }
  }

  private static String ownership(Line line) {
    Fiber<?> owner = line.owner();
    if (owner != null && owner != line.work()) {
      return (line.daemon() ? "daemon, " : "") + "owner: \"" + owner.name() + "\"";
    }
    return owner != null && owner.scope != null ? "owner: a subscription" : "no owner";
  }

  private static String activity(Fiber<?> fiber) {
    Cell<?> awaited = fiber.awaited;
    if (fiber.isDone()) {
      return "has ended, and waits for its work";
    } else if (awaited != null && !awaited.isDone()) {
      long millis =
          Duration.ofNanos(fiber.loop.clock.now() - fiber.awaitingSince).toMillis();
      return String.format(Locale.ROOT, "awaits %s for %.3f s", awaited.describe(), millis / 1e3);
    }
    return fiber.suspended || fiber.own.thread == null ? "is ready" : "is running";
  }

  private static StackTraceElement[] withoutParking(StackTraceElement[] stack, Fiber<?> fiber) {
    int top = 0;
    while (fiber.suspended && top < stack.length && isJdk(stack[top])) {
      top++;
    }
    return Arrays.copyOfRange(stack, top, stack.length);
  }

  /** Appends {@code stack} without the library's internals and the thread's own first frames. */
  static void appendFrames(StringBuilder out, String indent, StackTraceElement[] stack) {
    int bottom = stack.length;
    while (bottom > 0 && isJdk(stack[bottom - 1])) {
      bottom--;
    }
    for (StackTraceElement frame : Arrays.copyOf(stack, bottom)) {
      // A lambda's own class has a slash in its name, and no line to show.
      String type = frame.getClassName();
      if (!type.startsWith("dev.loopbridge.internal.") && !type.contains("/")) {
        out.append(indent).append("    at ").append(frame).append('\n');
      }
    }
  }

  private static boolean isJdk(StackTraceElement frame) {
    return "java.base".equals(frame.getModuleName());
  }
}
