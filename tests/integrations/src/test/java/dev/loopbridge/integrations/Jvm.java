package dev.loopbridge.integrations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.spi.ToolProvider;

/** A JVM that has only the libraries that a test names, taken from the test's own class path. */
public final class Jvm {
  static final String[] REACTOR_BRIDGE = {
    "adapter-core", "adapter-reactor", "adapter-blockhound", "reactor-core", "reactive-streams"
  };

  private final Path directory;
  private final List<String> options = new ArrayList<>();
  private final List<String> classPath = new ArrayList<>(List.of(find("test-classes")));
  private final List<String> modulePath = new ArrayList<>();

  public Jvm(Path directory) {
    this.directory = directory;
  }

  /** Returns the entry of the class path that has a directory called {@code artifact}. */
  static String find(String artifact) {
    List<String> found = Arrays.stream(
            System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(
            entry -> (entry + File.separator).contains(File.separator + artifact + File.separator))
        .toList();
    assertThat(found).as(artifact).isNotEmpty();
    return found.get(0);
  }

  Jvm with(String... more) {
    options.addAll(List.of(more));
    return this;
  }

  Jvm onClassPath(String... artifacts) {
    Arrays.stream(artifacts).map(Jvm::find).forEach(classPath::add);
    return this;
  }

  Jvm withJar(String path) {
    assertThat(Path.of(path)).isRegularFile();
    classPath.add(path);
    return this;
  }

  /** Adds every library of the tests whose path contains none of {@code excluded}. */
  public Jvm onClassPathAllBut(String... excluded) {
    Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(entry -> Arrays.stream(excluded).noneMatch(entry::contains))
        .forEach(classPath::add);
    return this;
  }

  Jvm onModulePath(String... artifacts) {
    Arrays.stream(artifacts).map(this::asJar).forEach(modulePath::add);
    return this;
  }

  /** Leaves out the native libraries, whose jars have a classifier after their version. */
  Jvm withNettyOnModulePath() {
    Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(entry -> entry.matches(".*netty-[^/]*Final\\.jar"))
        .forEach(modulePath::add);
    return this;
  }

  /** Before the package phase our own are directories, which cannot be automatic modules. */
  private String asJar(String artifact) {
    String entry = find(artifact);
    if (entry.endsWith(".jar")) {
      return entry;
    }
    String jar = directory.resolve(artifact + ".jar").toString();
    ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
    assertEquals(0, tool.run(System.out, System.err, "-c0f", jar, "-C", entry, "."));
    return jar;
  }

  /** Returns what {@code main} printed, and fails unless it ended well. */
  public String run(Class<?> main) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath)));
    if (!modulePath.isEmpty()) {
      command.addAll(List.of("-p", String.join(File.pathSeparator, modulePath)));
      command.add("--add-modules=ALL-MODULE-PATH");
    }
    command.addAll(options);
    command.add(main.getName());

    Path log = directory.resolve("output.log");
    Process process = new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(log.toFile())
        .start();
    try {
      int status = process.waitFor(); // The test's timeout interrupts this.
      String output = Files.readString(log);
      assertEquals(0, status, () -> main.getSimpleName() + " failed:\n" + output);
      return output;
    } finally {
      process.destroyForcibly();
    }
  }
}
