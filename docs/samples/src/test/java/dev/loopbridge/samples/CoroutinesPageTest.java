package dev.loopbridge.samples;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.dumpTasks;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.using;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.LoopTime;
import dev.loopbridge.Promise;
import dev.loopbridge.Task;
import dev.loopbridge.TimeSource;
import dev.loopbridge.sync.AsyncLock;
import dev.loopbridge.sync.AsyncSemaphore;
import dev.loopbridge.sync.Permit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Mono;

/** The samples of coroutines.md, cancellation.md and troubleshooting.md. */
class CoroutinesPageTest {
  private final List<String> log = new ArrayList<>();
  private final int lastKnownPrice = -1;

  @Test
  void aTimeoutLeadsToAFallback() throws Exception {
    assertEquals(-1, run(TimeSource.virtual(), () -> {
      // sample: cancellation-timeout
      try {
        return withTimeout(ofMillis(200), () -> priceOf("kettle"));
      } catch (TimeoutException e) {
        return lastKnownPrice;
      }
      // end sample
    }));
  }

  @Test
  void aLockThatIsTakenTwiceShowsInADump() throws Exception {
    AsyncLock lock = new AsyncLock();

    run(TimeSource.virtual(), () -> {
      createTask("twice", () -> {
        try (Permit outer = lock.acquire();
            Permit inner = lock.acquire()) {
          log.add("inside");
        }
      });
      sleep(ofSeconds(1));
      assertThat(dumpTasks()).contains("\"twice\" (owner: \"main\") awaits an AsyncLock");
    });
  }

  @Test
  void aStaticInitialiserCanUseRun() {
    assertEquals(6, Catalogue.KETTLE);
  }

  private static final class Catalogue {
    static final int KETTLE;

    static {
      try {
        KETTLE = run(TimeSource.virtual(), () -> awaitSingle(mono(() -> priceOf("kettle"))));
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }

  @Test
  void zipAndMapConcurrentCombineResults() throws Exception {
    run(TimeSource.virtual(), () -> {
      List<String> products = List.of("pan", "kettle", "toaster");
      // sample: coroutines-combine
      int total = zip(() -> priceOf("kettle"), () -> priceOf("toaster"), Integer::sum);
      List<Integer> prices = mapConcurrent(products, 8, product -> priceOf(product));
      // end sample
      assertEquals(13, total);
      assertEquals(List.of(3, 6, 7), prices);
    });
  }

  @Test
  void aGroupEndsWithItsTasks() throws Exception {
    run(TimeSource.virtual(), () -> {
      List<String> products = List.of("pan", "kettle");
      // sample: coroutines-group
      Map<String, Integer> prices = new HashMap<>(); // Tasks take turns, so this needs no lock.
      runTaskGroup(group -> {
        for (String product : products) {
          group.createTask(() -> prices.put(product, priceOf(product)));
        }
      });
      // end sample
      assertEquals(Map.of("pan", 3, "kettle", 6), prices);
    });
  }

  @Test
  void aScopeEndsItsDaemonsAndWaitsForTheRest() throws Exception {
    run(TimeSource.virtual(), () -> {
      // sample: coroutines-scope
      int price = scope(() -> {
        createDaemonTask(this::showProgress); // Cancelled when the body returns.
        createTask(this::warmCache); // Awaited, and its failure would be thrown.
        return priceOf("kettle");
      });
      // end sample
      assertEquals(6, price);
      assertEquals(List.of("progress", "warm"), log);
    });
  }

  @Test
  void anUncancellableCleanUpSurvivesASecondCancel() throws Exception {
    run(TimeSource.virtual(), () -> {
      Task<Void> upload = createTask(() -> {
        // sample: coroutines-clean-up
        try {
          sendParts();
        } finally {
          uncancellable(() -> deleteParts());
        }
        // end sample
      });
      for (int cancels = 0; cancels < 2; cancels++) {
        sleep(ofMillis(100));
        upload.cancel();
      }

      assertThrows(CancelledError.class, upload::await);
      assertEquals(List.of("deleted"), log);
    });
  }

  @Test
  void usingReleasesAfterATimeout() throws Exception {
    Connection stuck = new Connection(Mono.never(), Mono.fromRunnable(() -> log.add("released")));

    run(
        TimeSource.virtual(),
        () -> assertThrows(
            TimeoutException.class,
            () -> withTimeout(ofSeconds(1), () -> query(() -> Mono.just(stuck)))));

    assertEquals(List.of("released"), log);
  }

  private record Connection(Mono<String> query, Mono<Void> release) {}

  private interface Pool {
    Mono<Connection> acquire();
  }

  private static String query(Pool pool) throws Exception {
    // sample: coroutines-using
    return using(pool.acquire(), connection -> await(connection.query()), Connection::release);
    // end sample
  }

  private void showProgress() {
    while (true) {
      sleep(ofMillis(600));
      log.add("progress");
    }
  }

  private void warmCache() {
    sleep(ofSeconds(5));
    log.add("warm");
  }

  @Test
  void aShieldedTaskSurvivesATimeout() throws Exception {
    run(TimeSource.virtual(), () -> {
      // sample: coroutines-timeout
      Task<Integer> price = createTask(() -> priceOf("kettle"));
      try {
        waitFor(shield(price), ofMillis(200));
      } catch (TimeoutException slow) {
        log.add("Still looking..."); // Only the shield was cancelled.
      }
      int found = withTimeout(ofSeconds(5), () -> await(price));
      // end sample
      assertEquals(6, found);
      assertEquals(List.of("Still looking..."), log);
    });
  }

  @Test
  void blockingWorkRunsBesideTheLoop(@TempDir Path directory) throws Exception {
    Path path = Files.writeString(directory.resolve("terms.txt"), "No refunds.");

    run(() -> {
      // sample: coroutines-to-thread
      String terms = toThread(() -> Files.readString(path));
      // end sample
      assertEquals("No refunds.", terms);
    });
  }

  @Test
  void aPromiseAdaptsACallbackApi() throws Exception {
    Scanner scanner = listener -> new Thread(() -> listener.accept("42")).start();

    run(() -> assertEquals("42", scan(scanner)));
  }

  @Test
  void aSemaphoreLimitsCalls() throws Exception {
    AsyncSemaphore connections = new AsyncSemaphore(2);
    Coroutine<Integer> call = () -> {
      // sample: coroutines-semaphore
      try (Permit permit = connections.acquire()) {
        return priceOf("kettle");
      }
      // end sample
    };

    run(TimeSource.virtual(), () -> {
      LoopTime start = EventLoop.current().time();
      assertEquals(List.of(6, 6, 6), await(gather(call, call, call)));
      assertEquals(ofSeconds(2), EventLoop.current().time().since(start));
    });
  }

  @Test
  void aPublishersFailureShowsWhoAwaitedIt() {
    Mono<Integer> stock = Mono.delay(ofMillis(1)).then(Mono.error(new IOException("refused")));

    IOException failure = assertThrows(IOException.class, () -> run(() -> reserve(stock)));

    assertThat(failure)
        .hasStackTraceContaining("Suppressed: dev.loopbridge.internal.task.AwaitSite: awaited here")
        .hasStackTraceContaining("CoroutinesPageTest.reserve(");
  }

  @Test
  void aDumpShowsWhoWaitsForWhat() throws Exception {
    run(TimeSource.virtual(), () -> {
      // sample: coroutines-dump
      Task<Integer> price = createTask("price", () -> priceOf("kettle"));
      createTask("order", () -> await(price));
      sleep(ofMillis(250));
      String dump = dumpTasks();
      // end sample
      assertThat(dump)
          .containsSubsequence(
              "  \"main\" (no owner) is running",
              "    \"price\" (owner: \"main\") awaits a sleep for 0.250 s",
              "CoroutinesPageTest.priceOf(",
              "    \"order\" (owner: \"main\") awaits task \"price\" for 0.250 s");
    });
  }

  private interface Scanner {
    void onNextCode(Consumer<String> listener);
  }

  private static String scan(Scanner scanner) throws Exception {
    // sample: coroutines-promise
    Promise<String> code = EventLoop.current().createFuture();
    scanner.onNextCode(code::complete); // Called back on any thread.
    return await(code);
    // end sample
  }

  private static Integer reserve(Mono<Integer> stock) throws Exception {
    return await(stock);
  }

  private static int priceOf(String product) {
    sleep(ofSeconds(1));
    return product.length();
  }

  private void sendParts() {
    sleep(ofHours(1));
    log.add("sent");
  }

  private void deleteParts() {
    sleep(ofSeconds(1));
    log.add("deleted");
  }
}
