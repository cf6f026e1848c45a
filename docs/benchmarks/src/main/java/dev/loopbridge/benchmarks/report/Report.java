package dev.loopbridge.benchmarks.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Measures the chosen rows, and prints the table on standard output and progress on standard error.
 * A wrong result fails the run; a missed target does not. The module's README lists the properties.
 */
public final class Report {
  private Report() {}

  public static void main(String[] args) throws Exception {
    Effort effort = Effort.named(System.getProperty("bench.mode", "full"));
    Predicate<String> wanted = pattern("bench.rows");
    List<String> ids = Stream.concat(
            Row.ALL.stream().map(Row::id), Stream.of("vertx", "scale", "service"))
        .toList();
    if (ids.stream().noneMatch(wanted)) {
      throw new IllegalArgumentException("bench.rows matches none of " + ids);
    }

    String heading = heading(effort);
    var table = new Table();
    var jmh =
        new JmhRows(effort.jmh(), pattern("bench.peers"), System.getProperty("bench.jmh", ""));
    try {
      for (Row row : Row.ALL) {
        if (wanted.test(row.id())) {
          jmh.measure(row, table);
        }
      }
      if (wanted.test("vertx")) {
        ServerRows.measureVertx(effort.load(), table);
      }
      if (wanted.test("scale")) {
        ScaleRows.measure(effort.scale(), table);
      }
      if (wanted.test("service")) {
        String jar =
            System.getProperty("bench.service", "docs/example-service/target/example-service.jar");
        ServerRows.measureService(jar, effort.load(), table);
      }
    } finally {
      // A late failure should not cost the rows before it. Java 17 would print "?" for "±".
      System.out.writeBytes(("\n" + heading + "\n\n" + table).getBytes(UTF_8));
      System.out.flush();
    }
  }

  private static Predicate<String> pattern(String property) {
    return Pattern.compile(System.getProperty(property, ".*")).asMatchPredicate();
  }

  private static String heading(Effort effort) throws IOException, InterruptedException {
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return String.format(
        Locale.ROOT,
        "%s %s (%s) on %s, %s, %d cores, %.0f GiB. A %s run, begun at a load average of %.1f."
            + " The targets are set for Java 25.",
        System.getProperty("java.vm.name"),
        Runtime.version(),
        System.getProperty("java.vendor"),
        system.getName(),
        system.getName().equals("Linux") ? processor() + system.getArch() : system.getArch(),
        system.getAvailableProcessors(),
        system.getTotalMemorySize() / (double) (1 << 30),
        effort.name(),
        system.getSystemLoadAverage());
  }

  private static String processor() throws IOException, InterruptedException {
    try (var lscpu = new Child(List.of("lscpu"))) {
      Matcher model =
          Pattern.compile("Model name:\\s*(.+)").matcher(lscpu.awaitExit(Duration.ofSeconds(10)));
      return model.find() ? model.group(1) + " " : "";
    }
  }
}
