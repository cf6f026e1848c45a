package dev.loopbridge.benchmarks.report;

import dev.loopbridge.benchmarks.Sleepers;
import dev.loopbridge.benchmarks.Sleepers.Mode;
import dev.loopbridge.internal.scheduler.ThreadKind;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.openjdk.jmh.util.ListStatistics;

/** Runs {@link Sleepers} in JVMs of its own. */
final class ScaleRows {
  private final List<String> output;

  private ScaleRows(List<String> output) {
    this.output = output;
  }

  static void measure(Effort.Scale effort, Table table) throws IOException, InterruptedException {
    String many = String.format(Locale.ROOT, "%,d", effort.tasks());
    String few = String.format(Locale.ROOT, "%,d", effort.tasks() / 10);
    String heap = "heap per task, " + many + " asleep";
    String time = "time per task to start and cancel " + many;
    String cancel = "time per task to cancel " + many;
    if (ThreadKind.chosen() != ThreadKind.VIRTUAL) {
      Stream.of(heap, time, cancel)
          .forEach(work -> table.unmeasured(work, "needs virtual threads"));
      return;
    }
    List<String> output = new ArrayList<>(run(Mode.WARM, effort.tasks(), effort.rounds()));
    for (int jvm = 0; jvm < effort.rounds(); jvm++) {
      output.addAll(run(Mode.COLD, effort.tasks(), 1));
      // The JIT sizes a task's frames differently in each JVM, and then keeps to that size.
      output.addAll(run(Mode.HEAP, effort.tasks(), 1));
    }
    ScaleRows rows = new ScaleRows(output);
    table.bound(heap, rows.figure("heap", "B"), 1500);
    table.compare(
        time,
        rows.figure("many.total", "ns"),
        List.of(new Table.Comparison("the same for " + few, rows.figure("few.total", "ns"), 2.0)));
    table.compare(
        "time per task to start " + many,
        rows.figure("many.start", "ns"),
        List.of(new Table.Comparison("the same for " + few, rows.figure("few.start", "ns"), null)));
    table.compare(
        cancel,
        rows.figure("many.cancel", "ns"),
        List.of(new Table.Comparison("starting them", rows.figure("many.start", "ns"), 2.0)));
    table.compare(
        cancel + ", in a cold JVM",
        rows.figure("cold.cancel", "ns"),
        List.of(new Table.Comparison("starting them", rows.figure("cold.start", "ns"), 2.0)));
  }

  private static List<String> run(Mode mode, int tasks, int rounds)
      throws IOException, InterruptedException {
    System.err.println("scale: " + tasks + " tasks, " + mode);
    try (Child jvm = Child.java(
        "-Xms4g",
        "-Xmx4g",
        "-XX:+AlwaysPreTouch",
        "--class-path",
        System.getProperty("java.class.path"),
        Sleepers.class.getName(),
        mode.name(),
        String.valueOf(tasks),
        String.valueOf(rounds))) {
      return jvm.awaitExit(Duration.ofMinutes(10)).lines().toList();
    }
  }

  private Figure figure(String name, String unit) {
    double[] samples = output.stream()
        .filter(line -> line.startsWith(name + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
        .toArray();
    if (samples.length == 0) {
      throw new IllegalStateException("No sample of " + name + " in " + output);
    }
    return Figure.median(new ListStatistics(samples), unit);
  }
}
