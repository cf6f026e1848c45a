package dev.loopbridge.benchmarks.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.openjdk.jmh.util.ListStatistics;

/**
 * Loads the example service's fan-out endpoint with wrk. One process serves both forms. A second
 * serves the pricing stub, whose CPU time would otherwise dilute the difference.
 */
final class ServiceRow {
  private static final String MIGRATED = "migrated";
  private static final String PLAIN = "reactor";
  private static final String OFFER =
      "{\"name\":\"Steel kettle\",\"cents\":4000,\"stock\":100,\"shippingCents\":420}";
  private static final String CREDENTIALS =
      Base64.getEncoder().encodeToString("alice:alice-key".getBytes(UTF_8));
  private static final Pattern STARTED = Pattern.compile("Netty started on port (\\d+)\\D");
  private static final Pattern ANSWERED = Pattern.compile("correct responses: (\\d+)");
  private static final Duration START_LIMIT = Duration.ofMinutes(2);

  private final Child service;
  private final String port;
  private final Path script;

  private ServiceRow(Child service) throws IOException, InterruptedException {
    this.service = service;
    this.port = service.awaitOutput(STARTED, START_LIMIT);
    this.script = Files.createTempFile("check-responses", ".lua");
    script.toFile().deleteOnExit();
    try (InputStream source =
        requireNonNull(ServiceRow.class.getResourceAsStream("check-responses.lua"))) {
      Files.copy(source, script, StandardCopyOption.REPLACE_EXISTING);
    }
  }

  static void measure(String jar, Effort.Load effort, Table table)
      throws IOException, InterruptedException {
    int stubPort = freePort();
    try (Child stub = start(jar, "--pricing.stub-port=" + stubPort);
        Child service = start(jar, "--pricing.url=http://127.0.0.1:" + stubPort)) {
      stub.awaitOutput(STARTED, START_LIMIT);
      new ServiceRow(service).compare(effort, table);
    }
  }

  private void compare(Effort.Load effort, Table table) throws IOException, InterruptedException {
    for (int spent = 0; spent < effort.warmUpSeconds(); spent += 2 * effort.secondsEach()) {
      load("warm-up", PLAIN, effort.secondsEach());
      load("warm-up", MIGRATED, effort.secondsEach());
    }
    var migrated = new ListStatistics();
    var plain = new ListStatistics();
    for (int round = 0; round < effort.rounds(); round++) {
      // Each goes first in half of the rounds, as the JVM is still getting faster.
      for (String form : round % 2 == 0 ? List.of(MIGRATED, PLAIN) : List.of(PLAIN, MIGRATED)) {
        (form.equals(MIGRATED) ? migrated : plain)
            .addValue(load("round " + (round + 1), form, effort.secondsEach()));
      }
    }
    table.compare(
        "the example service's fan-out endpoint, CPU per request",
        Figure.median(migrated, "µs"),
        List.of(new Table.Comparison("its plain Reactor form", Figure.median(plain, "µs"), 1.0)));
  }

  /** Returns the service's CPU time per request, in microseconds. */
  private double load(String stage, String form, int seconds)
      throws IOException, InterruptedException {
    Duration before = service.cpuTime();
    long requests = 0;
    // A cold JVM on a busy machine can take a whole round over its first response.
    for (int spent = 0; requests == 0; spent += seconds) {
      if (spent > START_LIMIT.toSeconds()) {
        throw new IllegalStateException("No response from /" + form + " within " + START_LIMIT);
      }
      requests = wrk(form, seconds);
    }
    double micros = service.cpuTime().minus(before).toNanos() / 1e3 / requests;
    System.err.printf(
        Locale.ROOT,
        "service.%s, %s: %,d requests, %,.0f us each%n",
        form,
        stage,
        requests,
        micros);
    return micros;
  }

  private long wrk(String form, int seconds) throws IOException, InterruptedException {
    try (var wrk = new Child(List.of(
        "wrk",
        "--threads=1",
        "--connections=64",
        "--duration=" + seconds + "s",
        "--timeout=30s",
        "--header=Authorization: Basic " + CREDENTIALS,
        "--script=" + script,
        "http://127.0.0.1:" + port + "/" + form + "/offers/kettle",
        "--",
        OFFER))) {
      String output = wrk.awaitExit(Duration.ofSeconds(seconds + 30L));
      Matcher answered = ANSWERED.matcher(output);
      if (!answered.find()) {
        throw new IllegalStateException("wrk did not check the responses:\n" + output);
      }
      return Long.parseLong(answered.group(1));
    }
  }

  private static Child start(String jar, String setting) throws IOException {
    return Child.java(
        "-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch", "-jar", jar, "--server.port=0", setting);
  }

  private static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
