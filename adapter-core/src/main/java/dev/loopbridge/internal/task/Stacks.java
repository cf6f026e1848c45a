package dev.loopbridge.internal.task;

import java.util.Arrays;

/** A thread's stack, as the logs and the task dump show it. */
public final class Stacks {
  private Stacks() {}

  /** Returns the frames of {@code task}, without those in which it is parked. */
  public static String of(TaskState<?> task, String indent) {
    Thread thread = task.javaThread();
    StackTraceElement[] stack = thread == null ? new StackTraceElement[0] : thread.getStackTrace();
    int top = 0;
    while (task.phase() == TaskState.Phase.WAITING && top < stack.length && isJdk(stack[top])) {
      top++;
    }
    return format(Arrays.copyOfRange(stack, top, stack.length), indent);
  }

  /** Returns {@code stack} without the library's internals and the thread's own first frames. */
  public static String format(StackTraceElement[] stack, String indent) {
    int bottom = stack.length;
    while (bottom > 0 && isJdk(stack[bottom - 1])) {
      bottom--;
    }
    StringBuilder out = new StringBuilder();
    for (StackTraceElement frame : Arrays.copyOf(stack, bottom)) {
      // A lambda's own class has a slash in its name, and no line to show.
      String type = frame.getClassName();
      if (!type.startsWith("dev.loopbridge.internal.") && !type.contains("/")) {
        out.append(indent).append("    at ").append(frame).append('\n');
      }
    }
    return out.toString();
  }

  private static boolean isJdk(StackTraceElement frame) {
    return "java.base".equals(frame.getModuleName());
  }
}
