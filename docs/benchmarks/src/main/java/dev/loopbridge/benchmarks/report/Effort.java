package dev.loopbridge.benchmarks.report;

/** How long a run takes. */
record Effort(String name, Jmh jmh, Scale scale, Load load) {
  /** The contenders of a target get {@code forks} JVMs each, and the other peers at most one. */
  record Jmh(int forks, int warmUps, int iterations, int millisEach) {}

  record Scale(int tasks, int rounds) {}

  record Load(int warmUpSeconds, int rounds, int secondsEach) {}

  static Effort named(String name) {
    return switch (name) {
      case "full" ->
        new Effort(name, new Jmh(2, 10, 6, 500), new Scale(1_000_000, 5), new Load(80, 8, 5));
      case "short" ->
        new Effort(name, new Jmh(1, 4, 5, 400), new Scale(1_000_000, 1), new Load(40, 4, 3));
      case "smoke" ->
        new Effort(name, new Jmh(0, 0, 1, 1), new Scale(10_000, 1), new Load(4, 1, 2));
      default ->
        throw new IllegalArgumentException(
            "bench.mode is " + name + ", but must be full, short or smoke");
    };
  }
}
