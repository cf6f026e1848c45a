package dev.loopbridge.lint;

import dev.loopbridge.lint.Javac.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files of cases in src/test/resources, and what they must be compiled with. */
final class Cases {
  private Cases() {}

  static List<Path> files() throws IOException {
    return filesIn("cases");
  }

  /** Returns {@code cases}, followed by the sources that it needs. */
  static List<Source> withSupport(Source cases) throws IOException {
    return Stream.concat(Stream.of(cases), filesIn("support").stream().map(Source::read))
        .toList();
  }

  private static List<Path> filesIn(String directory) throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/test/resources", directory))) {
      return files.sorted().toList();
    }
  }
}
