package dev.loopbridge.programs;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One use of a construct. Its kind decides what {@code time} and {@code variant} mean. */
record Node(Kind kind, Duration time, int variant, List<Node> children) {
  static final int VARIANTS = 12;

  Node child(int index) {
    return children.get(index);
  }

  /** Returns one of {@code ways}, which must divide {@link #VARIANTS}. */
  int choice(int ways) {
    return variant % ways;
  }

  <T> T choice(T[] ways) {
    return ways[choice(ways.length)];
  }

  /** Returns the trees in which one node has given way to a child of its own, or to {@code leaf}. */
  Stream<Node> smaller(Node leaf) {
    Stream<Node> here =
        equals(leaf) ? Stream.of() : Stream.concat(Stream.of(leaf), children.stream());
    return Stream.concat(
        here,
        IntStream.range(0, children.size())
            .boxed()
            .flatMap(index -> child(index).smaller(leaf).map(other -> with(index, other))));
  }

  private Node with(int index, Node child) {
    List<Node> changed = new ArrayList<>(children);
    changed.set(index, child);
    return new Node(kind, time, variant, changed);
  }

  String label() {
    return "%s(%d ms, variant %d)".formatted(kind.name(), time.toMillis(), variant);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(label()).append('\n');
    children.forEach(child -> text.append(child.toString().indent(2)));
    return text.toString();
  }
}
