package dev.loopbridge.lint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.lint.Javac.Result;
import dev.loopbridge.lint.Javac.Source;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the plugin starts, and what its findings do to a build. */
class PluginTest {
  private static final Source CERTAIN = new Source("A.java", """
      class A {
        Object dropped = dev.loopbridge.reactor.ReactorBridge.mono(() -> {
          reactor.core.publisher.Mono.empty();
        });
      }
      """);
  private static final Source LIKELY = new Source("A.java", """
      class A {
        synchronized void pause() {
          dev.loopbridge.Async.sleep(java.time.Duration.ZERO);
        }
      }
      """);

  @TempDir
  Path output;

  @Test
  void certainFaultFailsTheBuildAndLeavesNoClassFile() {
    Result result = new Javac(output).compile(CERTAIN);

    assertThat(result.places()).containsExactly("A.java:3 ERROR");
    assertThat(result.succeeded()).isFalse();
    assertThat(output).isEmptyDirectory();
  }

  @Test
  void likelyFaultOnlyWarns() {
    Result result = new Javac(output).compile(LIKELY);

    assertThat(result.places()).containsExactly("A.java:3 WARNING");
    assertThat(result.succeeded()).isTrue();
  }

  @Test
  void likelyFaultFailsTheBuildUnderWerror() {
    assertThat(new Javac(output).with("-Werror").compile(LIKELY).succeeded()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"-proc:none", "-Xplugin:loopbridge", "--release=17", "-Xlint:all"})
  void runsOnceWhateverTheOptions(String option) {
    assertThat(new Javac(output).with(option).compile(CERTAIN).places())
        .containsExactly("A.java:3 ERROR");
  }

  @Test
  void runsFromTheProcessorModulePath() throws URISyntaxException {
    Path plugin = Path.of(
        LintPlugin.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Javac javac = new Javac(output).with("--processor-module-path", plugin.toString());

    assertThat(javac.compile(CERTAIN).places()).containsExactly("A.java:3 ERROR");
  }

  @Test
  void checksWhatAnAnnotationProcessorGenerates() {
    Javac javac = new Javac(output).with(task -> task.setProcessors(List.of(new Generator())));

    Result result = javac.compile(new Source("B.java", """
        class B {
          void feed(A generated, reactor.core.publisher.Flux<String> ids) {
            ids.subscribe(id -> generated.pause());
          }
        }
        """));

    assertThat(result.places()).containsExactlyInAnyOrder("A.java:3 WARNING", "B.java:3 ERROR");
  }

  @Test
  @EnabledForJreRange(minVersion = 25)
  void readsTheSyntaxOfJava25() {
    Result result = new Javac(output).compile(new Source("Script.java", """
        import static dev.loopbridge.Async.*;
        import module java.base;

        record Job(reactor.core.publisher.Mono<String> work) {}

        void main() {
          Object job = null;
          try {
            sleep(Duration.ZERO);
          } catch (Throwable t) {
            switch (t) {
              case Error error -> throw error;
              case Throwable _ -> {}
            }
          }
          switch (job) {
            case Job(var work) when work != null -> work.retry();
            case null, default -> {}
          }
          try {
            sleep(Duration.ZERO);
          } catch (Throwable _) {}
        }
        """));

    assertThat(result.places()).containsExactly("Script.java:17 ERROR", "Script.java:22 WARNING");
  }

  @Test
  void passesOverFilesThatDeclareNoClass() {
    Source packageInfo = new Source("package-info.java", "@Deprecated package empty;");
    Source moduleInfo = new Source("module-info.java", "module empty {}");

    assertThat(new Javac(output).compile(packageInfo, LIKELY).places())
        .containsExactly("A.java:3 WARNING");
    assertThat(new Javac(output).compile(moduleInfo, packageInfo).succeeded()).isTrue();
  }

  /** As with the nullness annotations of Spring and Reactor, which refer to an absent JSR 305. */
  @Test
  void makesJavacLoadNoClassThatItWouldWarnAbout(@TempDir Path library) throws IOException {
    new Javac(library).compile(new Source("Api.java", """
        enum When { MAYBE }
        @interface Checked { When value(); }
        @Checked(When.MAYBE) @interface Nullable {}
        @Checked(When.MAYBE) class Unused {}
        class Receipt extends Unused {}
        @Checked(When.MAYBE) @interface Beta {}
        @Beta interface Api {
          default Receipt send() { return null; }
          @Nullable reactor.core.publisher.Mono<String> find();
          default Unused other() { return null; }
        }
        """));
    Files.delete(library.resolve("When.class"));
    String classPath = library + File.pathSeparator + System.getProperty("java.class.path");

    Result result = new Javac(output).with("-cp", classPath).compile(new Source("A.java", """
        class A implements Api {
          public reactor.core.publisher.Mono<String> find() {
            send();
            java.util.stream.Stream.of(this).map(Api::send).toList();
            return dev.loopbridge.reactor.ReactorBridge.mono(() -> "a");
          }
        }
        """));

    assertThat(result.messages()).isEmpty();
  }

  @Test
  void doesNotLookAtABuildThatLacksTheLibrary(@TempDir Path empty) {
    Javac javac = withBrokenRule().with("--class-path", empty.toString());

    assertThat(javac.compile(new Source("A.java", "class A {}")).messages()).isEmpty();
  }

  @Test
  void itsOwnFailureIsANoteThatFailsNoBuild() {
    Result result = withBrokenRule().with("-Werror").compile(new Source("A.java", "class A {}"));

    assertThat(result.places()).containsExactly("A.java:1 NOTE");
    assertThat(result.messages().get(0).text()).contains("not fully checked", "broken rule");
    assertThat(result.succeeded()).isTrue();
    assertThat(output.resolve("A.class")).exists();
  }

  private Javac withBrokenRule() {
    Rule broken = (outline, findings) -> {
      throw new IllegalStateException("broken rule");
    };
    return new Javac(output)
        .with(task -> task.addTaskListener(new Compilation(task, program -> List.of(broken))));
  }

  @SupportedAnnotationTypes("*")
  private static final class Generator extends AbstractProcessor {
    private boolean done;

    @Override
    public SourceVersion getSupportedSourceVersion() {
      return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
      if (!done) {
        done = true;
        try (Writer file = processingEnv.getFiler().createSourceFile("A").openWriter()) {
          file.write(LIKELY.text);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
      return false;
    }
  }
}
