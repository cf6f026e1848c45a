package dev.loopbridge.benchmarks.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A process that ends no later than this JVM, and for which every wait has a limit. */
final class Child implements AutoCloseable {
  private final String command;
  private final Path log;
  private final Process process;
  private final Thread reaper = new Thread(this::stop);

  Child(List<String> command) throws IOException {
    this.command = String.join(" ", command);
    this.log = Files.createTempFile("loopbridge-benchmarks", ".log");
    log.toFile().deleteOnExit();
    this.process = new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(log.toFile())
        .start();
    Runtime.getRuntime().addShutdownHook(reaper);
  }

  /** Starts another JVM of the JDK that runs this one. */
  static Child java(String... arguments) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String threads = "-Dloopbridge.threads=" + System.getProperty("loopbridge.threads", "");
    return new Child(
        Stream.concat(Stream.of(java, threads), Stream.of(arguments)).toList());
  }

  /** Returns the output, once the process has succeeded. */
  String awaitExit(Duration limit) throws IOException, InterruptedException {
    if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
      throw failure("did not end within " + limit);
    }
    if (process.exitValue() != 0) {
      throw failure("exited with " + process.exitValue());
    }
    return Files.readString(log);
  }

  /** Returns the first group of {@code pattern}, once the running process has printed a match. */
  String awaitOutput(Pattern pattern, Duration limit) throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (System.nanoTime() - start < limit.toNanos()
        && !process.waitFor(100, TimeUnit.MILLISECONDS)) {
      Matcher matcher = pattern.matcher(Files.readString(log));
      if (matcher.find()) {
        return matcher.group(1);
      }
    }
    throw failure("did not print " + pattern);
  }

  /** Returns the user and system time of all its threads so far. */
  Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  private IllegalStateException failure(String fact) throws IOException {
    return new IllegalStateException(command + " " + fact + ":\n" + Files.readString(log));
  }

  @Override
  public void close() {
    stop();
    Runtime.getRuntime().removeShutdownHook(reaper);
  }

  private void stop() {
    process.destroy(); // Gently at first, so that a profiler can write its recording.
    process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join();
    process.destroyForcibly().onExit().join();
  }
}
