package dev.loopbridge.samples;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.dumpTasks;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.reactor.ReactorBridge.await;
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

/** The samples of coroutines.md. */
class CoroutinesPageTest {
  private final List<String> log = new ArrayList<>();

  @Test
  void tasksOverlapTheirWaits() throws Exception {
    run(TimeSource.virtual(), () -> {
      LoopTime start = EventLoop.current().time();
      // sample: coroutines-tasks
      Task<Integer> kettle = createTask(() -> priceOf("kettle")); // Starts in the next turn.
      int toaster = priceOf("toaster"); // Suspends, so the task gets that turn.
      int total = await(kettle) + toaster; // Both waits overlapped.
      // end sample
      assertEquals(13, total);
      assertEquals(ofSeconds(1), EventLoop.current().time().since(start));
    });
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
  void aCleanUpMayAwait() throws Exception {
    run(TimeSource.virtual(), () -> {
      // sample: coroutines-clean-up
      Task<Void> upload = createTask(() -> {
        try {
          sendParts();
        } finally {
          deleteParts(); // May suspend: the cancel has been thrown, and is not thrown again.
        }
      });
      sleep(ofSeconds(1));
      upload.cancel();
      assertThrows(CancelledError.class, upload::await); // Thrown after deleteParts().
      // end sample
      assertEquals(List.of("deleted"), log);
    });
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
        .hasStackTraceContaining(
            "Suppressed: dev.loopbridge.internal.task.AwaitSite: awaited here")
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
