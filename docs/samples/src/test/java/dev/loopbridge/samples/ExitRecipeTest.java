package dev.loopbridge.samples;

import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.uncancellable;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExitRecipeTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void sigtermLetsACleanUpFinishAndShowsItsFailure(boolean fails, @TempDir Path directory)
      throws Exception {
    Path journal = Files.createFile(directory.resolve("journal"));
    Path errors = directory.resolve("errors");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process server = new ProcessBuilder(
            java,
            "-cp",
            System.getProperty("java.class.path"),
            "-Djournal=" + journal,
            "-Dfails=" + fails,
            Server.class.getName())
        .redirectError(errors.toFile())
        .start();
    try (var output = server.inputReader()) {
      assertEquals("serving", output.readLine());

      server.toHandle().destroy();

      assertEquals(List.of(), output.lines().toList());
      assertEquals("closed in good order", Files.readString(journal));
      assertEquals(fails, Files.readString(errors).contains("Exception"));
    } finally {
      server.destroyForcibly();
    }
  }

  static final class Server {
    private Server() {}

    @SuppressWarnings("FutureReturnValueIgnored") // The hook waits for main instead.
    public static void main(String[] args) {
      // sample: recipe-exit
      EventLoop loop = EventLoop.create();
      CompletableFuture<Integer> status = new CompletableFuture<>();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> {
        CompletableFuture.runAsync(loop::close);
        status.completeOnTimeout(1, 30, SECONDS).join();
      }));
      try {
        loop.runUntilComplete(() -> serve());
        status.complete(0);
      } catch (CancelledError exiting) {
        status.complete(0);
      } catch (Throwable failure) {
        failure.printStackTrace();
        status.complete(1);
      }
      System.exit(status.join());
      // end sample
    }

    private static void flush() throws IOException {
      if (Boolean.getBoolean("fails")) {
        throw new IOException("The disk is full.");
      }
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
          flush();
        }
      }
    }
  }
}
