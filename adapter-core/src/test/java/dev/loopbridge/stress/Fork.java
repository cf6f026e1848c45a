package dev.loopbridge.stress;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.contract.Bridge;
import dev.loopbridge.internal.scheduler.ThreadKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a program in a JVM of its own: one that installs an agent, or that may wreck its JVM. */
public final class Fork {
  private Fork() {}

  /** Returns what {@code main} printed, and fails unless it ended well. */
  public static String run(List<String> options, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), "-XX:+UseSerialGC"));
    command.add("-Dloopbridge.threads=" + ThreadKind.chosen());
    command.addAll(options);
    command.add(main.getName());
    command.addAll(List.of(arguments));

    Path log = Files.createTempFile("loopbridge-fork", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().put("MALLOC_ARENA_MAX", "1"); // Or each new thread reserves 64 MB.
    Process process = builder.start();
    try {
      int status = process.waitFor(); // The test's timeout interrupts this.
      String output = Files.readString(log);
      assertEquals(0, status, () -> main.getSimpleName() + " failed:\n" + output);
      return output;
    } finally {
      process.destroyForcibly();
      Files.delete(log);
    }
  }

  /** Makes, in a forked program, the description whose class the test named. */
  static Bridge bridge(String className) throws ReflectiveOperationException {
    return instance(className, Bridge.class);
  }

  static <T> T instance(String className, Class<T> type) throws ReflectiveOperationException {
    var constructor = Class.forName(className).asSubclass(type).getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor.newInstance();
  }
}
