package dev.loopbridge.internal.streams;

import java.util.Arrays;
import java.util.List;

/** Operators discard items of any type, and erasure leaves one way to tell a function's own. */
final class Erasure {
  private Erasure() {}

  /**
   * Returns whether a function that {@code caller} gave {@code item} threw {@code error} in casting
   * its argument, and so before any of the user's code ran. A lambda makes that cast in a hidden
   * frame, and a class in a bridge method.
   */
  static boolean isArgumentCast(ClassCastException error, Object item, Class<?> caller) {
    StackTraceElement[] stack = error.getStackTrace();
    String message = error.getMessage();
    if (message == null) {
      return stack.length == 0; // Compiled code leaves both out where a cast often fails.
    }
    List<String> entered = Arrays.stream(stack)
        .takeWhile(frame -> !frame.getClassName().equals(caller.getName()))
        .filter(frame -> !frame.getClassName().startsWith("java.util.function.")) // andThen
        .map(StackTraceElement::getMethodName)
        .toList();
    return message.contains(item.getClass().getName())
        && (entered.isEmpty()
            || entered.equals(List.of("accept"))
            || entered.equals(List.of("apply")));
  }
}
