package dev.loopbridge.transactions;

import static dev.loopbridge.transactions.Database.write;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.Async;
import dev.loopbridge.reactor.ReactorBridge;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Publisher;
import org.springframework.core.Ordered;
import org.springframework.transaction.ReactiveTransaction;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/** The bridge, as a named module, finds Spring on either path. */
class ModulePathTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDisconnectRollsBackWhatFinallyWrites(boolean springIsAModule, @TempDir Path directory)
      throws Exception {
    List<Class<?>> inModules =
        new ArrayList<>(List.of(Async.class, ReactorBridge.class, Mono.class, Publisher.class));
    if (springIsAModule) {
      inModules.addAll(List.of(ReactiveTransaction.class, Ordered.class));
    }
    List<String> modules = new ArrayList<>();
    for (Class<?> type : inModules) {
      modules.add(
          Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
              .toString());
    }
    String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> !modules.contains(entry))
        .collect(joining(File.pathSeparator));
    Path output = directory.resolve("output");

    Process java = new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "--module-path=" + String.join(File.pathSeparator, modules),
            "--add-modules=ALL-MODULE-PATH,ALL-DEFAULT",
            "--class-path=" + classPath,
            Program.class.getName())
        .redirectErrorStream(true)
        .redirectOutput(output.toFile())
        .start();
    try {
      assertThat(java.waitFor(30, TimeUnit.SECONDS)).isTrue();
    } finally {
      java.destroyForcibly();
    }

    assertThat(Files.readString(output))
        .contains("dev.loopbridge.reactor, " + (springIsAModule ? "spring.tx" : "null") + ": []");
  }

  static final class Program extends TransactionFixture {
    public static void main(String[] args) {
      Gate working = new Gate();
      Gate mayClean = new Gate();
      Gate cleaned = new Gate();
      Database.clear();
      Disposable client = new Program()
          .service
          .one(() -> {
            try {
              working.openAndHang();
            } finally {
              mayClean.pass();
              write("clean-up");
              cleaned.open();
            }
          })
          .subscribe();
      working.join();
      client.dispose();
      mayClean.open();
      cleaned.join();
      System.out.println(ReactorBridge.class.getModule().getName() + ", "
          + ReactiveTransaction.class.getModule().getName() + ": " + Database.committed());
      System.exit(0); // A driver's threads may not be daemons.
    }
  }
}
