package dev.loopbridge.benchmarks.report;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Markdown table, with one line for each comparison. */
final class Table {
  /** What Loopbridge is compared with, and the ratio that it should stay under, if any. */
  record Comparison(String name, Figure figure, @Nullable Double limit) {}

  private final StringBuilder text = new StringBuilder("""
      | Work | Loopbridge | Against | Which takes | Ratio | Target | Result |
      |---|--:|---|--:|--:|--:|---|
      """);

  void compare(String work, Figure ours, List<Comparison> comparisons) {
    if (comparisons.isEmpty()) {
      line(work, ours, "", "", "", "", "");
    }
    boolean first = true;
    for (Comparison other : comparisons) {
      Figure ratio = ours.dividedBy(other.figure());
      Double limit = other.limit();
      line(
          first ? work : "",
          first ? ours : "",
          other.name(),
          other.figure(),
          ratio,
          limit == null ? "" : "≤ " + limit,
          limit == null ? "" : ratio.verdict(limit));
      first = false;
    }
  }

  void bound(String work, Figure ours, int limit) {
    String target = String.format(Locale.ROOT, "≤ %,d %s", limit, ours.unit());
    line(work, ours, "", "", "", target, ours.verdict(limit));
  }

  void unmeasured(String work, String reason) {
    line(work, "", "", "", "", "", reason);
  }

  private void line(Object... cells) {
    text.append(
        Stream.of(cells).map(Object::toString).collect(Collectors.joining(" | ", "| ", " |\n")));
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
