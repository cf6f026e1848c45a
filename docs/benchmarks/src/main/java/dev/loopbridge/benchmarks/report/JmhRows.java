package dev.loopbridge.benchmarks.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.ListStatistics;

/** Measures rows with JMH. */
final class JmhRows {
  private final Effort.Jmh effort;
  private final Predicate<String> wantsPeer;
  private final Options extra;
  private final VerboseMode verbosity;

  JmhRows(Effort.Jmh effort, Predicate<String> wantsPeer, String arguments)
      throws CommandLineOptionException {
    this.effort = effort;
    this.wantsPeer = wantsPeer;
    this.extra = new CommandLineOptions(Pattern.compile("\\s+")
        .splitAsStream(arguments)
        .filter(word -> !word.isEmpty())
        .toArray(String[]::new));
    // Profilers report through JMH's own output.
    this.verbosity =
        extra.verbosity().orElse(arguments.isBlank() ? VerboseMode.SILENT : VerboseMode.NORMAL);
  }

  void measure(Row row, Table table) throws RunnerException {
    var ours = new ListStatistics();
    Map<Row.Peer, ListStatistics> peers = new LinkedHashMap<>();
    // The contenders take turns, fork by fork, so that a drift of the machine reaches both sides.
    for (int fork = 0; fork < Math.max(1, effort.forks()); fork++) {
      sample(row, "loopbridge", ours);
      for (Row.Peer peer : row.peers()) {
        if (wantsPeer.test(peer.method()) && (fork == 0 || peer.limit() != null)) {
          sample(row, peer.method(), peers.computeIfAbsent(peer, unused -> new ListStatistics()));
        }
      }
    }
    List<Table.Comparison> comparisons = new ArrayList<>();
    peers.forEach((peer, samples) -> comparisons.add(
        new Table.Comparison(peer.name(), Figure.mean(samples, "ns"), peer.limit())));
    table.compare(row.work(), Figure.mean(ours, "ns"), comparisons);
  }

  private void sample(Row row, String method, ListStatistics samples) throws RunnerException {
    TimeValue time = TimeValue.milliseconds(effort.millisEach());
    Options options = new OptionsBuilder()
        .parent(extra)
        .include(Pattern.quote(row.type().getName() + "." + method) + "$")
        .mode(Mode.AverageTime)
        .timeUnit(TimeUnit.NANOSECONDS)
        .forks(extra.getForkCount().orElse(Math.min(1, effort.forks())))
        .warmupIterations(extra.getWarmupIterations().orElse(effort.warmUps()))
        .warmupTime(extra.getWarmupTime().orElse(time))
        .measurementIterations(extra.getMeasurementIterations().orElse(effort.iterations()))
        .measurementTime(extra.getMeasurementTime().orElse(time))
        .timeout(extra.getTimeout().orElse(TimeValue.minutes(1)))
        .shouldFailOnError(true)
        .build();
    RunResult result = new Runner(
            options, OutputFormatFactory.createFormatInstance(System.err, verbosity))
        .runSingle();
    result.getBenchmarkResults().stream()
        .flatMap(fork -> fork.getIterationResults().stream())
        .forEach(iteration -> samples.addValue(iteration.getPrimaryResult().getScore()));
    System.err.println(row.id() + "." + method + ": "
        + Figure.mean(result.getPrimaryResult().getStatistics(), "ns"));
  }
}
