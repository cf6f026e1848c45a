package dev.loopbridge.samples;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The samples of lint.md. */
class LintPageTest {
  private final Repository repo = new Repository();
  private final Flux<String> ids = Flux.just("a", "b");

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

  private static final class Repository {
    final List<String> saved = new CopyOnWriteArrayList<>();

    Mono<Void> save(String id) {
      return Mono.fromRunnable(() -> saved.add(id));
    }
  }
}
