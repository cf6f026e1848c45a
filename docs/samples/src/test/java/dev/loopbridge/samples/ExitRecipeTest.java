package dev.loopbridge.samples;

import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.uncancellable;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExitRecipeTest {
  @Test
  void sigtermLetsACleanUpSuspendAndWriteToItsChannel(@TempDir Path directory) throws Exception {
    Path journal = Files.createFile(directory.resolve("journal"));
    Path errors = directory.resolve("errors");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process server = new ProcessBuilder(
            java,
            "-cp",
            System.getProperty("java.class.path"),
            "-Djournal=" + journal,
            Server.class.getName())
        .redirectError(errors.toFile())
        .start();
    try (var output = server.inputReader()) {
      assertEquals("serving", output.readLine());

      server.toHandle().destroy();

      assertEquals(List.of(), output.lines().toList());
      assertEquals("closed in good order", Files.readString(journal));
      assertThat(errors).content().doesNotContain("Exception in thread");
    } finally {
      server.destroyForcibly();
    }
  }

  static final class Server {
    private Server() {}

    public static void main(String[] args) throws Exception {

      // sample: recipe-exit
      EventLoop loop = EventLoop.create();
      Runnable close = () -> CompletableFuture.runAsync(loop::close)
          .completeOnTimeout(null, 30, SECONDS)
          .join();
      Runtime.getRuntime().addShutdownHook(new Thread(close));
      try {
        loop.runUntilComplete(() -> serve());
      } catch (CancelledError exiting) {
        // The JVM is about to halt, so do nothing more here.
      }
      // end sample
    }

    private static void serve() throws Exception {
      Path journal = Path.of(System.getProperty("journal"));
      try (FileChannel channel = FileChannel.open(journal, WRITE)) {
        try {
          System.out.println("serving");
          sleep(ofHours(1));
        } finally {
          uncancellable(() -> sleep(ofMillis(1)));
          channel.write(UTF_8.encode("closed in good order"));
        }
      }
    }
  }
}
