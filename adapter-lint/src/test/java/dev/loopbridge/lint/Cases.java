package dev.loopbridge.lint;

import dev.loopbridge.lint.Javac.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The files of cases in src/test/resources, and what they must be compiled with. */
final class Cases {
  private static final Path CASES = Path.of("src/test/resources/cases");
  private static final Path STAND_INS = Path.of("src/test/resources/stand-ins");

  private Cases() {}

  static List<Path> files() throws IOException {
    return list(CASES).stream().filter(file -> !file.endsWith("Shop.java")).toList();
  }

  /** Returns {@code cases}, followed by the sources that it needs. */
  static List<Source> withSupport(Source cases) throws IOException {
    List<Source> sources = new ArrayList<>(List.of(cases, Source.read(CASES.resolve("Shop.java"))));
    if (cases.text.startsWith("// Needs the stand-ins.")) {
      list(STAND_INS).stream().map(Source::read).forEach(sources::add);
    }
    return sources;
  }

  private static List<Path> list(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.sorted().toList();
    }
  }
}
