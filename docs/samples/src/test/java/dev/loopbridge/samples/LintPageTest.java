package dev.loopbridge.samples;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.forEachConcurrent;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The samples of lint.md. */
class LintPageTest {
  private static final String FILE = "LintPageTest.java";

  private final Repository repo = new Repository();
  private final Flux<String> ids = Flux.just("a", "b");
  private final FailingClient client = new FailingClient();
  private final List<Integer> orders = List.of(1, 2, 3, 4, 5, 6);

  @SuppressWarnings("loopbridge")
  @Test
  void aForgottenAwaitSucceedsAndSavesNothing() {
    mono(() -> {
          // sample: lint-forgotten
          forEach(ids, repo::save); // Makes a Mono for each id, and drops it.
          // end sample
        })
        .block();

    assertThat(repo.saved).isEmpty();
  }

  @Test
  void theAwaitSavesEachId() {
    mono(() -> {
          // sample: lint-awaited
          forEach(ids, id -> await(repo.save(id)));
          // end sample
        })
        .block();

    assertThat(repo.saved).containsExactly("a", "b");
  }

  @SuppressWarnings({"loopbridge", "FutureReturnValueIgnored"})
  @Test
  void aForgottenStageSucceedsThoughEachSendFails() throws Exception {
    run(() -> {
      forEachConcurrent(orders, 4, order -> client.sendAsync(order));
    });

    assertThat(client.sent).isEqualTo(orders);
  }

  @Test
  void anAwaitedStageFailsTheCall() {
    assertThatThrownBy(() ->
            run(() -> forEachConcurrent(orders, 4, order -> await(client.sendAsync(order)))))
        .isInstanceOf(IOException.class);
  }

  @Test
  void aSuppressedCallStillRuns() {
    Mono<String> defaults = Mono.just("EUR");
    Mono<String> work = mono(() -> {
      // sample: lint-suppressed
      @SuppressWarnings("loopbridge") // A constant, so this never waits.
      String currency = defaults.block();
      // end sample
      return currency;
    });

    assertThat(work.block()).isEqualTo("EUR");
  }

  @Test
  void thePageShowsWhatTheCheckSays(@TempDir Path directory) throws IOException {
    String source = Files.readString(Path.of("src/test/java/dev/loopbridge/samples", FILE));
    Path unsuppressed =
        Files.writeString(directory.resolve(FILE), source.replace("\"loopbridge\"", "\"none\""));
    ByteArrayOutputStream output = new ByteArrayOutputStream();

    ToolProvider.getSystemJavaCompiler()
        .run(null, null, output, "-d", directory.toString(), unsuppressed.toString());

    List<String> findings = output
        .toString(UTF_8)
        .lines()
        .filter(line -> line.contains(FILE))
        .map(line -> line.substring(line.indexOf("[loopbridge]")))
        .toList();
    assertThat(findings).hasSize(3);
    assertThat(Files.readString(Path.of("../lint.md"))).contains(findings.get(0));
    assertThat(findings.get(1)).contains("Nothing waits for the CompletableFuture");
    assertThat(findings.get(2)).contains("block() blocks the event loop");
  }

  private static final class FailingClient {
    final List<Integer> sent = new CopyOnWriteArrayList<>();

    CompletableFuture<Void> sendAsync(int order) {
      sent.add(order);
      return CompletableFuture.failedFuture(new IOException("refused"));
    }
  }

  private static final class Repository {
    final List<String> saved = new CopyOnWriteArrayList<>();

    Mono<Void> save(String id) {
      return Mono.fromRunnable(() -> saved.add(id));
    }
  }
}
