package dev.loopbridge.lint;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticListener;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Runs the real compiler, which finds the plugin on the tests' class path by itself. */
final class Javac {
  private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();

  /** One diagnostic, from the plugin or from javac. */
  record Message(String file, long line, Diagnostic.Kind kind, String text) {
    boolean isOurs() {
      return text.startsWith("[loopbridge] ");
    }

    /** Returns, for example, {@code A.java:3 ERROR}. */
    String where() {
      return file + ":" + line + " " + kind;
    }
  }

  record Result(boolean succeeded, List<Message> messages) {
    List<String> places() {
      return messages.stream().map(Message::where).toList();
    }
  }

  /** A file that is held in memory. */
  static final class Source extends SimpleJavaFileObject {
    final String text;

    Source(String name, String text) {
      super(URI.create("memory:/" + name), Kind.SOURCE);
      this.text = text;
    }

    static Source read(Path file) {
      try {
        return new Source(file.getFileName().toString(), Files.readString(file));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public String getCharContent(boolean ignoreEncodingErrors) {
      return text;
    }
  }

  private final List<String> options = new ArrayList<>();
  private Consumer<JavacTask> setUp = task -> {};

  Javac(Path output) {
    options.addAll(List.of("-d", output.toString(), "-Xmaxerrs", "999", "-Xmaxwarns", "999"));
  }

  Javac with(String... more) {
    options.addAll(List.of(more));
    return this;
  }

  Javac with(Consumer<JavacTask> setUp) {
    this.setUp = setUp;
    return this;
  }

  Result compile(Source... sources) {
    return compile(List.of(sources));
  }

  Result compile(List<Source> sources) {
    List<Message> messages = new ArrayList<>();
    DiagnosticListener<JavaFileObject> found = diagnostic -> messages.add(message(diagnostic));
    try (var files = COMPILER.getStandardFileManager(found, Locale.ROOT, UTF_8)) {
      JavacTask task = (JavacTask) COMPILER.getTask(null, files, found, options, null, sources);
      setUp.accept(task);
      boolean succeeded = task.call();
      return new Result(succeeded, messages);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Message message(Diagnostic<? extends JavaFileObject> diagnostic) {
    String file = diagnostic.getSource() == null ? "" : diagnostic.getSource().getName();
    return new Message(
        file.substring(file.lastIndexOf('/') + 1),
        diagnostic.getLineNumber(),
        diagnostic.getKind(),
        diagnostic.getMessage(Locale.ROOT));
  }
}
