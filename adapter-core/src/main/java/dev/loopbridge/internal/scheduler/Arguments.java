package dev.loopbridge.internal.scheduler;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Checks that all entry points share. */
public final class Arguments {
  private Arguments() {}

  /** Returns a copy of {@code operands}, or throws an error that names the one that is null. */
  public static <T> List<T> copyOf(Collection<? extends T> operands) {
    List<T> copy = new ArrayList<>(requireNonNull(operands, "operands"));
    int index = copy.indexOf(null);
    if (index >= 0) {
      throw new NullPointerException("The operand at index " + index + " is null.");
    }
    return copy;
  }

  public static int atLeast(int least, int value, String name) {
    if (value < least) {
      throw new IllegalArgumentException(
          name + " must be at least " + least + ", but is " + value + ".");
    }
    return value;
  }
}
