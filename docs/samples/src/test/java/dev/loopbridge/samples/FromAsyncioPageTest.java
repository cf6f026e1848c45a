package dev.loopbridge.samples;

import static dev.loopbridge.Async.generate;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.Async;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Producer;
import dev.loopbridge.Promise;
import dev.loopbridge.TimeSource;
import dev.loopbridge.sync.AsyncLock;
import dev.loopbridge.sync.AsyncQueue;
import dev.loopbridge.sync.Permit;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** The samples of from-asyncio.md. */
class FromAsyncioPageTest {
  @Test
  void workersDrainAQueue() throws Exception {
    List<Integer> done = new ArrayList<>();

    run(TimeSource.virtual(), () -> {
      // sample: asyncio-workers
      AsyncQueue<Integer> queue = new AsyncQueue<>();
      List.of(3, 1, 1).forEach(queue::offer);
      runTaskGroup(group -> {
        Coroutine.OfVoid worker = () -> {
          while (true) {
            int seconds = queue.take();
            sleep(ofSeconds(seconds));
            done.add(seconds);
            queue.taskDone();
          }
        };
        group.createTask(worker);
        group.createTask(worker);
        withTimeout(ofSeconds(10), queue::join);
        group.cancel();
      });
      // end sample
    });

    assertEquals(List.of(1, 1, 3), done);
  }

  @Test
  void aStageThatSomebodyElseCancelsIsAFailure() throws Exception {
    run(() -> {
      CompletableFuture<String> stage = new CompletableFuture<>();
      EventLoop.current().callSoon(() -> stage.cancel(true));

      assertThrows(CancellationException.class, () -> Async.await(stage));
    });
  }

  @Test
  void cancellingAFailedFutureDoesNotRetrieveItsFailure() throws Exception {
    IOException failure = new IOException();
    List<Throwable> reported = new ArrayList<>();

    run(() -> {
      EventLoop.current().setExceptionHandler(reported::add);
      Promise<String> future = EventLoop.current().createFuture();
      future.fail(failure);
      assertFalse(future.cancel());
    });

    assertEquals(List.of(failure), reported);
  }

  @Test
  void aTimeoutExceptionHasNoCause() {
    TimeoutException timeout = assertThrows(
        TimeoutException.class,
        () -> run(() -> withTimeout(Duration.ZERO, () -> sleep(ofSeconds(1)))));

    assertNull(timeout.getCause());
  }

  @Test
  void aGeneratorIsReadUnderALock() throws Exception {
    List<Integer> seen = new ArrayList<>();
    AsyncLock lock = new AsyncLock();

    run(TimeSource.virtual(), () -> {
      Producer<Integer> ticks = out -> {
        for (int tick = 0; ; tick++) {
          sleep(ofSeconds(1));
          out.emit(tick);
        }
      };
      try (Permit permit = lock.acquire();
          AsyncIterator<Integer> items = generate(ticks)) {
        for (int tick : items) {
          if (tick == 3) {
            break;
          }
          seen.add(tick);
        }
      }
    });

    assertEquals(List.of(0, 1, 2), seen);
    assertFalse(lock.isLocked());
  }
}
