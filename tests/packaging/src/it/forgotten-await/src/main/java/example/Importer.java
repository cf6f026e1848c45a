package example;

import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.mono;

import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Compiles without the check, and saves nothing. */
final class Importer {
  interface Repository {
    Mono<Void> save(String id);
  }

  Mono<Void> saveAll(Flux<String> ids, Repository repository) {
    return mono(() -> forEach(ids, repository::save));
  }
}
