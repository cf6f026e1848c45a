package dev.loopbridge.programs;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A body, and what happens to its subscription {@code turns} turns after {@code time}. */
record Program(Node body, Fate fate, Duration time, int turns) {
  enum Fate {
    LEFT_ALONE,
    DISPOSED,
    LOOP_CLOSED
  }

  static final List<Kind> KINDS = Stream.of(
          Basics.KINDS,
          Blocks.KINDS,
          Forks.KINDS,
          LongRunning.KINDS,
          Futures.KINDS,
          Sources.KINDS,
          Resources.KINDS,
          Builders.KINDS,
          Sharing.KINDS)
      .flatMap(List::stream)
      .toList();

  private static final List<Kind> LEAVES = weighted(KINDS.stream().filter(k -> k.children() == 0));
  private static final List<Kind> PARENTS = weighted(KINDS.stream().filter(k -> k.children() > 0));
  private static final List<Fate> FATES =
      List.of(Fate.LEFT_ALONE, Fate.DISPOSED, Fate.DISPOSED, Fate.LOOP_CLOSED);
  // Few and close together, so that they collide. The last outlasts a cancelled task's ten seconds.
  private static final int[] MILLIS = {0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 5, 5, 8, 30_000};

  /** Most programs use only a few kinds, which then meet each other far more often. */
  static Program of(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    boolean few = random.nextInt(4) > 0;
    List<Kind> leaves = few ? some(random, LEAVES, 4) : LEAVES;
    List<Kind> parents = few ? some(random, PARENTS, random.nextInt(3, 8)) : PARENTS;
    Node body = node(random, leaves, parents, random.nextInt(2, 16));
    return new Program(body, pick(random, FATES), time(random), random.nextInt(8));
  }

  /** Returns a tree with {@code size} nodes that have children. */
  private static Node node(
      SplittableRandom random, List<Kind> leaves, List<Kind> parents, int size) {
    Kind kind = pick(random, size == 0 ? leaves : parents);
    List<Node> children = new ArrayList<>();
    int left = size - 1;
    for (int toGo = kind.children(); toGo > 0; toGo--) {
      int share = toGo == 1 ? left : random.nextInt(left + 1);
      children.add(node(random, leaves, parents, share));
      left -= share;
    }
    return new Node(kind, time(random), random.nextInt(Node.VARIANTS), children);
  }

  private static List<Kind> some(SplittableRandom random, List<Kind> kinds, int count) {
    return Stream.generate(() -> pick(random, kinds)).limit(count).toList();
  }

  private static Duration time(SplittableRandom random) {
    return Duration.ofMillis(MILLIS[random.nextInt(MILLIS.length)]);
  }

  private static <T> T pick(SplittableRandom random, List<T> from) {
    return from.get(random.nextInt(from.size()));
  }

  private static List<Kind> weighted(Stream<Kind> kinds) {
    return kinds
        .flatMap(kind -> Collections.nCopies(kind.weight(), kind).stream())
        .toList();
  }

  /** Returns the programs that are one step simpler. */
  Stream<Program> smaller() {
    Node nothing = new Node(Basics.NOTHING, Duration.ZERO, 0, List.of());
    return Stream.concat(
        fate == Fate.LEFT_ALONE
            ? Stream.of()
            : Stream.of(new Program(body, Fate.LEFT_ALONE, time, 0)),
        body.smaller(nothing).map(simpler -> new Program(simpler, fate, time, turns)));
  }

  @Override
  public String toString() {
    return body
        + (fate == Fate.LEFT_ALONE
            ? ""
            : "%s at %d ms and %d turns\n".formatted(fate, time.toMillis(), turns));
  }
}
