package dev.loopbridge.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs doclint's "missing" checks, which the Javadoc build leaves out: that group cannot ask for a
 * comment without also asking for a tag for each parameter, result and exception.
 */
class JavadocTest {
  @Test
  void everyPublicMemberOfTheExportedPackagesHasAComment() throws IOException {
    List<Path> sources = new ArrayList<>();
    for (String module : List.of("adapter-core", "adapter-reactor", "adapter-rxjava")) {
      try (Stream<Path> files = Files.walk(Path.of("../..", module, "src/main/java/dev"))) {
        files.filter(file -> file.toString().endsWith(".java")).forEach(sources::add);
      }
    }
    assertThat(doclint(sources)).isEmpty();
  }

  @Test
  void summaryIsEnoughButNoCommentIsNot(@TempDir Path directory) throws IOException {
    Path source = Files.writeString(directory.resolve("Api.java"), """
        /** An API. */
        public interface Api<T> {
          /** Has a summary. */
          T described(int argument) throws Exception;
          void bare();
        }
        """);
    assertThat(doclint(List.of(source))).singleElement().asString().contains("void bare()");
  }

  private static List<String> doclint(List<Path> sources) throws IOException {
    List<String> options = List.of(
        "-Xdoclint:missing/protected",
        "-Xdoclint/package:-dev.loopbridge.internal.*,-dev.loopbridge.reactor.internal,"
            + "-dev.loopbridge.reactor.internal.*,"
            + "-dev.loopbridge.rxjava.internal",
        "-Xmaxwarns",
        "100000",
        "-proc:none");
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    try (var files = compiler.getStandardFileManager(found, Locale.ROOT, UTF_8)) {
      var task = compiler.getTask(
          null, files, found, options, null, files.getJavaFileObjectsFromPaths(sources));
      task.setLocale(Locale.ROOT);
      ((JavacTask) task).analyze();
    }
    return found.getDiagnostics().stream()
        .filter(diagnostic ->
            !diagnostic.getMessage(Locale.ROOT).matches("no @(param|return|throws).*"))
        .map(Object::toString)
        .toList();
  }
}
