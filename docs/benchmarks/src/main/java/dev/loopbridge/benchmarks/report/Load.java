package dev.loopbridge.benchmarks.report;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.openjdk.jmh.util.ListStatistics;

/** Loads a server with wrk, checks each response, and measures the server's CPU time for one. */
final class Load {
  private static final Duration START_LIMIT = Duration.ofMinutes(2);

  private static final Pattern STARTED = Pattern.compile("started on port (\\d+)\\D");
  private static final Pattern ANSWERED = Pattern.compile("correct responses: (\\d+)");

  private final Child server;
  private final String expected;
  private final String header;
  private final String port;
  private final Path script;

  Load(Child server, String header, String expected) throws IOException, InterruptedException {
    this.server = server;
    this.header = header;
    this.expected = expected;
    this.port = awaitPort(server);
    this.script = Files.createTempFile("check-responses", ".lua");
    script.toFile().deleteOnExit();
    try (InputStream source =
        requireNonNull(Load.class.getResourceAsStream("check-responses.lua"))) {
      Files.copy(source, script, StandardCopyOption.REPLACE_EXISTING);
    }
  }

  static String awaitPort(Child server) throws IOException, InterruptedException {
    return server.awaitOutput(STARTED, START_LIMIT);
  }

  /** Returns a figure for each of {@code paths}, in their order. */
  List<Figure> compare(Effort.Load effort, List<String> paths)
      throws IOException, InterruptedException {
    for (int spent = 0;
        spent < effort.warmUpSeconds();
        spent += paths.size() * effort.secondsEach()) {
      for (String path : paths) {
        load("warm-up", path, effort.secondsEach());
      }
    }
    List<ListStatistics> samples =
        paths.stream().map(path -> new ListStatistics()).toList();
    for (int round = 0; round < effort.rounds(); round++) {
      for (int turn = 0; turn < paths.size(); turn++) {
        // They take turns at going first, as the JVM is still getting faster.
        int next = (round + turn) % paths.size();
        samples
            .get(next)
            .addValue(load("round " + (round + 1), paths.get(next), effort.secondsEach()));
      }
    }
    return samples.stream().map(micros -> Figure.median(micros, "µs")).toList();
  }

  /** Returns the server's CPU time per request, in microseconds. */
  private double load(String stage, String path, int seconds)
      throws IOException, InterruptedException {
    // wrk leaves with requests in flight. Their cancels close connections of the service's
    // own client, and reactor-netty can give one of those to a new request, which then fails.
    TimeUnit.SECONDS.sleep(1);
    Duration before = server.cpuTime();
    long requests = 0;
    // A cold JVM on a busy machine can take a whole round over its first response.
    for (int spent = 0; requests == 0; spent += seconds) {
      if (spent > START_LIMIT.toSeconds()) {
        throw new IllegalStateException("No response from " + path + " within " + START_LIMIT);
      }
      requests = wrk(path, seconds);
    }
    double micros = server.cpuTime().minus(before).toNanos() / 1e3 / requests;
    System.err.printf(
        Locale.ROOT, "%s, %s: %,d requests, %,.0f us each%n", path, stage, requests, micros);
    return micros;
  }

  private long wrk(String path, int seconds) throws IOException, InterruptedException {
    try (var wrk = new Child(List.of(
        "wrk",
        "--threads=1",
        "--connections=64",
        "--duration=" + seconds + "s",
        "--timeout=30s",
        "--header=" + header,
        "--script=" + script,
        "http://127.0.0.1:" + port + path,
        "--",
        expected))) {
      String output = wrk.awaitExit(Duration.ofSeconds(seconds + 30L));
      Matcher answered = ANSWERED.matcher(output);
      if (!answered.find()) {
        throw new IllegalStateException("wrk did not check the responses:\n" + output);
      }
      return Long.parseLong(answered.group(1));
    }
  }
}
