package dev.loopbridge.samples;

import static dev.loopbridge.Async.generate;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Coroutine;
import dev.loopbridge.Producer;
import dev.loopbridge.Task;
import dev.loopbridge.TimeSource;
import dev.loopbridge.sync.AsyncLock;
import dev.loopbridge.sync.AsyncQueue;
import dev.loopbridge.sync.Permit;
import java.util.ArrayList;
import java.util.List;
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
      Coroutine.OfVoid worker = () -> {
        while (true) {
          int seconds = queue.take();
          sleep(ofSeconds(seconds));
          done.add(seconds);
          queue.taskDone();
        }
      };
      runTaskGroup(group -> {
        List<Task<Void>> workers = List.of(group.createTask(worker), group.createTask(worker));
        withTimeout(ofSeconds(10), queue::join);
        workers.forEach(Task::cancel);
      });
      // end sample
    });

    assertEquals(List.of(1, 1, 3), done);
  }

  @Test
  void aGeneratorIsReadUnderALock() throws Exception {
    List<Integer> seen = new ArrayList<>();
    AsyncLock lock = new AsyncLock();

    run(TimeSource.virtual(), () -> {
      // sample: asyncio-generator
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
      // end sample
    });

    assertEquals(List.of(0, 1, 2), seen);
    assertFalse(lock.isLocked());
  }
}
