package dev.loopbridge.test;

import dev.loopbridge.test.Value.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first part in which two values differ.
 *
 * @param path the way to that part, such as "Order.lines[1].cents", or "" for the whole
 */
record Excerpt(String path, String one, String other) {
  private static final int MAX_LENGTH = 80;

  static Excerpt ofDifference(Value one, Value other) {
    return find("", one, other);
  }

  static String shorten(String text) {
    return window(text, 0);
  }

  private static Excerpt find(String path, @Nullable Value one, @Nullable Value other) {
    if (one == null || other == null || !canLookInto(one, other)) {
      return ofTexts(
          path, one == null ? "nothing" : one.text(), other == null ? "nothing" : other.text());
    }
    for (Value side : List.of(one, other)) {
      for (int index = 0; index < side.parts().size(); index++) {
        Value part = side.parts().get(index);
        Value mine = partLike(part, index, one);
        Value theirs = partLike(part, index, other);
        if (mine == null || !mine.equals(theirs)) {
          return find(step(path, side, part, index), mine, theirs);
        }
      }
    }
    return ofTexts(path, one.text(), other.text());
  }

  private static boolean canLookInto(Value one, Value other) {
    boolean isSimpleCall = one.kind() == Kind.CALL
        && one.parts().size() == 1
        && one.parts().get(0).kind() == Kind.LEAF
        && one.text().length() <= MAX_LENGTH;
    return one.kind() == other.kind() && one.head().equals(other.head()) && !isSimpleCall;
  }

  /** Returns the part of {@code parent} that has the label of {@code part}, or else its position. */
  private static @Nullable Value partLike(Value part, int index, Value parent) {
    List<Value> parts = parent.parts();
    if (part.label().isEmpty()) {
      return index < parts.size() && parts.get(index).label().isEmpty() ? parts.get(index) : null;
    }
    return parts.stream()
        .filter(any -> any.label().equals(part.label()))
        .findFirst()
        .orElse(null);
  }

  private static String step(String path, Value parent, Value part, int index) {
    String label = part.label();
    return switch (parent.kind()) {
      case CALL ->
        part.kind() == Kind.LEAF || part.head().isEmpty() ? "argument " + (index + 1) : "";
      case FAILURE -> (path.isEmpty() ? "" : path + ".") + (label.isEmpty() ? "message" : label);
      case UNORDERED -> path + "[" + (label.isEmpty() ? index : label) + "]";
      case ORDERED, LEAF ->
        (path.isEmpty() ? parent.head() : path)
            + (label.isEmpty() ? "[" + index + "]" : "." + label);
    };
  }

  private static Excerpt ofTexts(String path, String one, String other) {
    int same = 0;
    while (same < Math.min(one.length(), other.length())
        && one.charAt(same) == other.charAt(same)) {
      same++;
    }
    int from = same < MAX_LENGTH ? 0 : same - MAX_LENGTH / 2;
    return new Excerpt(path, window(one, from), window(other, from));
  }

  private static String window(String text, int from) {
    int to = Math.min(text.length(), from + MAX_LENGTH);
    return (from > 0 ? "..." : "") + text.substring(from, to) + (to < text.length() ? "..." : "");
  }
}
