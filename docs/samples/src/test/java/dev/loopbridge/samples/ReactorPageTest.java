package dev.loopbridge.samples;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.AsyncIterator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** The samples of reactor.md. */
class ReactorPageTest {
  record User(String name, String country) {}

  record Profile(List<String> orders, String currency) {}

  record Page(List<String> items, Integer next) {}

  private final List<String> log = Collections.synchronizedList(new ArrayList<>());

  // sample: reactor-profile
  Mono<Profile> profile(String id) {
    return mono(() -> {
      User user = awaitSingle(findUser(id));
      return zip(toFuture(ordersOf(user)), toFuture(currencyOf(user)), Profile::new);
    });
  }
  // end sample

  @Test
  void aProfileCombinesThreeCalls() {
    assertEquals(new Profile(List.of("ada's tea"), "GBP"), profile("ada").block());
  }

  // sample: reactor-pages
  Flux<String> allItems() {
    return flux(out -> {
      for (Integer cursor = 0; cursor != null; ) {
        Page page = awaitSingle(fetchPage(cursor));
        page.items().forEach(out::emit);
        cursor = page.next();
      }
    });
  }
  // end sample

  @Test
  void aPageIsFetchedOnlyOnceTheLastOneHasBeenTaken() {
    assertEquals(List.of("0a"), allItems().take(1).collectList().block());
    assertEquals(List.of("fetch 0"), log);
    assertEquals(List.of("0a", "0b", "1a", "1b"), allItems().collectList().block());
  }

  @Test
  void anIteratorCanStopEarly() throws Exception {
    Flux<String> lines = Flux.just("a", "", "b", "c").doOnCancel(() -> log.add("cancelled"));
    List<String> headers = new ArrayList<>();
    run(() -> {
      // sample: reactor-iterate
      try (AsyncIterator<String> items = iterate(lines, 1)) {
        for (String line : items) {
          if (line.isEmpty()) {
            break;
          }
          headers.add(line);
        }
      }
      // end sample
    });
    assertEquals(List.of("a"), headers);
    assertEquals(List.of("cancelled"), log);
  }

  @Test
  void buffersThatTheActionNeverSawAreReleased() {
    Flux<StringBuilder> upload = Flux.just("a", "bad", "c").map(StringBuilder::new);
    Mono<Void> stored = mono(() -> {
      // sample: reactor-discard
      forEach(upload, this::release, buffer -> {
        try {
          await(write(buffer));
        } finally {
          release(buffer);
        }
      });
      // end sample
    });

    assertThrows(IllegalArgumentException.class, stored::block);
    assertEquals(List.of("wrote a", "released a", "released bad", "released c"), log);
  }

  @Test
  void eachAttemptIsATransactionOfItsOwn() throws Exception {
    Retry onConflict = Retry.max(1);
    String receipt = run(() -> {
      // sample: reactor-within
      return withTimeout(
          Duration.ofSeconds(30),
          () -> within(work -> transactional(work).retryWhen(onConflict), () -> {
            await(reserveStock());
            return awaitSingle(insertOrder());
          }));
      // end sample
    });

    assertEquals("order 1", receipt);
    assertEquals(List.of("reserve", "rollback", "reserve", "commit"), log);
  }

  private static Mono<User> findUser(String id) {
    return Mono.just(new User(id, "GB"));
  }

  private static Mono<List<String>> ordersOf(User user) {
    return Mono.just(List.of(user.name() + "'s tea")).delayElement(ofMillis(1));
  }

  private static Mono<String> currencyOf(User user) {
    return Mono.just(user.country() + "P").delayElement(ofMillis(1));
  }

  private Mono<Page> fetchPage(int cursor) {
    log.add("fetch " + cursor);
    return Mono.just(new Page(List.of(cursor + "a", cursor + "b"), cursor == 0 ? 1 : null));
  }

  private Mono<Void> write(StringBuilder buffer) {
    return buffer.length() > 1
        ? Mono.error(new IllegalArgumentException("too long"))
        : note("wrote " + buffer);
  }

  private void release(StringBuilder buffer) {
    log.add("released " + buffer);
  }

  private Mono<Void> reserveStock() {
    return note("reserve");
  }

  private Mono<String> insertOrder() {
    return log.contains("rollback")
        ? Mono.just("order 1")
        : Mono.error(new IllegalStateException("conflict"));
  }

  private <T> Mono<T> transactional(Mono<T> work) {
    return Mono.usingWhen(
        Mono.just("connection"),
        connection -> work,
        connection -> note("commit"),
        (connection, error) -> note("rollback"),
        connection -> note("rollback"));
  }

  private Mono<Void> note(String event) {
    return Mono.fromRunnable(() -> log.add(event));
  }
}
