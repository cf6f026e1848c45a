package dev.loopbridge.internal.scheduler;

import java.util.Arrays;

/** A thread's stack, as the logs and the task dump show it. */
public final class Stacks {
  private Stacks() {}

  /**
   * Returns the frames of {@code thread}, without the library's internals and the thread's own first.
   *
   * @param suspended whether to leave out the frames in which it is parked too
   */
  public static String format(Thread thread, boolean suspended, String indent) {
    StackTraceElement[] stack = thread.getStackTrace();
    int top = 0;
    while (suspended && top < stack.length && isJdk(stack[top])) {
      top++;
    }
    int bottom = stack.length;
    while (bottom > top && isJdk(stack[bottom - 1])) {
      bottom--;
    }
    StringBuilder out = new StringBuilder();
    for (StackTraceElement frame : Arrays.copyOfRange(stack, top, bottom)) {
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
