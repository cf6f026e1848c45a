package dev.loopbridge.lint;

import dev.loopbridge.lint.Javac.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files of cases in src/test/resources, and what they must be compiled with. */
final class Cases {
  private static final Path CASES = Path.of("src/test/resources/cases");

  private Cases() {}

  static List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(CASES)) {
      return files.filter(file -> !file.endsWith("Shop.java")).sorted().toList();
    }
  }

  /** Returns {@code cases}, followed by the source that it needs. */
  static List<Source> withSupport(Source cases) {
    return List.of(cases, Source.read(CASES.resolve("Shop.java")));
  }
}
