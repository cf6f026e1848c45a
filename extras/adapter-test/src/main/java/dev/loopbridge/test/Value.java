package dev.loopbridge.test;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;

/**
 * An object as it was at one moment, in a form that can be compared and printed.
 *
 * @param label the field or key under which its parent holds it, or "" if it is held by position
 * @param head the name of its type or method; for a leaf, all of its text
 */
record Value(String label, Kind kind, String head, List<Value> parts) {
  enum Kind {
    LEAF("", ""),
    /** A record, any other object with fields, or a list. */
    ORDERED("[", "]"),
    /** A set or a map. */
    UNORDERED("{", "}"),
    CALL("(", ")"),
    /** An exception. */
    FAILURE("(", ")");

    private final String open;
    private final String close;

    Kind(String open, String close) {
      this.open = open;
      this.close = close;
    }
  }

  Value {
    parts = kind == Kind.UNORDERED ? sorted(parts) : parts;
  }

  static Value leaf(String text) {
    return of(Kind.LEAF, text, List.of());
  }

  static Value of(Kind kind, String head, List<Value> parts) {
    return new Value("", kind, head, parts);
  }

  private static List<Value> sorted(List<Value> parts) {
    record Keyed(String shape, String text, Value part) {}
    return parts.stream()
        .map(part -> new Keyed(Mask.shapeOf(part.labelledText()), part.labelledText(), part))
        .sorted(Comparator.comparing(Keyed::shape).thenComparing(Keyed::text))
        .map(Keyed::part)
        .toList();
  }

  Value labelled(String name) {
    return new Value(name, kind, head, parts);
  }

  String text() {
    return kind == Kind.FAILURE && parts.isEmpty()
        ? head
        : parts.stream()
            .map(Value::labelledText)
            .collect(joining(", ", head + kind.open, kind.close));
  }

  private String labelledText() {
    return label.isEmpty() ? text() : label + "=" + text();
  }

  /** Returns this with each label and leaf rewritten. {@code edit} takes the text's place, and the text. */
  Value rewrite(String place, BinaryOperator<String> edit) {
    List<Value> edited = new ArrayList<>();
    for (Value part : parts) {
      edited.add(part.rewrite(place + "/" + edited.size(), edit));
    }
    return new Value(
        edit.apply(place + "/key", label),
        kind,
        kind == Kind.LEAF ? edit.apply(place, head) : head,
        edited);
  }
}
