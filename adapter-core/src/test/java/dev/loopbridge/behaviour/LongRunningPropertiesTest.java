package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.forEachConcurrent;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.withTimeoutOrEmpty;
import static dev.loopbridge.contract.Steps.raise;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.AsyncFunction;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.EventLoop;
import dev.loopbridge.TimeSource;
import dev.loopbridge.behaviour.ConcurrentFormsTest.Form;
import dev.loopbridge.sync.AsyncBarrier;
import dev.loopbridge.sync.AsyncQueue;
import dev.loopbridge.sync.QueueClosedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/** The concurrent forms, batches, queues and barriers on random timings, dense in ties. */
class LongRunningPropertiesTest {
  private static final String SEED = "20262";
  private static final int TRIES = 80;
  private static final int FAILS = 4;

  /** An item is the seconds that its call takes, and one kind fails. */
  @Property(seed = SEED, tries = TRIES)
  void aConcurrentFormKeepsItsBoundLeavesNothingRunningAndTellsEachFailureOnce(
      @ForAll Form form,
      @ForAll @Size(max = 8) List<@IntRange(max = FAILS) Integer> items,
      @ForAll @IntRange(min = 1, max = 4) int bound,
      @ForAll @IntRange(max = 12) int limit)
      throws Exception {
    List<Throwable> raised = new ArrayList<>();
    List<Throwable> told = new ArrayList<>();
    AtomicInteger running = new AtomicInteger();
    AsyncFunction<Integer, Integer> call = seconds -> {
      assertThat(running.incrementAndGet()).isLessThanOrEqualTo(bound);
      try {
        sleep(ofSeconds(seconds));
        return seconds;
      } finally {
        uncancellable(() -> sleep(ofSeconds(seconds % 2)));
        running.decrementAndGet();
        if (seconds == FAILS) {
          raised.add(new IOException());
          raise((IOException) raised.get(raised.size() - 1));
        }
      }
    };

    run(TimeSource.virtual(), () -> {
      EventLoop.current().setExceptionHandler(error -> tell(error, told));
      try {
        List<Integer> results = withTimeout(ofSeconds(limit), () -> form.apply(items, bound, call));
        if (form == Form.MAP_CONCURRENT || form == Form.MAP_ORDERED) {
          assertEquals(items, results);
        }
        assertThat(results).containsExactlyInAnyOrderElementsOf(items);
      } catch (IOException | TimeoutException e) {
        tell(e, told);
      }
      assertEquals(0, running.get());
    });

    assertThat(told).containsExactlyInAnyOrderElementsOf(raised);
  }

  private static void tell(Throwable error, List<Throwable> told) {
    if (!(error instanceof TimeoutException)) {
      told.add(error);
    }
    Stream.of(error.getSuppressed()).forEach(suppressed -> tell(suppressed, told));
  }

  @Property(seed = SEED, tries = TRIES)
  void batchesUnderTimeoutsGiveEachItemOnceAndInOrder(
      @ForAll NextBatchTest.Kind kind,
      @ForAll @Size(max = 10) List<@IntRange(max = 12) Integer> seconds,
      @ForAll @IntRange(min = 1, max = 4) int max,
      @ForAll @IntRange(max = 3) int window,
      @ForAll @Size(max = 8) List<@IntRange(max = 3) Integer> limits)
      throws Exception {
    run(TimeSource.virtual(), () -> {
      AsyncIterator<Integer> items = kind.of(seconds.toArray(Integer[]::new));
      List<List<Integer>> batches = new ArrayList<>();
      for (int limit : limits) {
        withTimeoutOrEmpty(ofSeconds(limit), () -> items.nextBatch(max, ofSeconds(window)))
            .ifPresent(batches::add);
      }
      while (items.hasNext()) {
        batches.add(items.nextBatch(max, ofSeconds(window)));
      }

      assertThat(batches).allMatch(batch -> batch.size() <= max);
      assertEquals(seconds, batches.stream().flatMap(List::stream).toList());
    });
  }

  @Property(seed = SEED, tries = TRIES)
  void aQueueThatClosesAtAnyTimeDeliversExactlyWhatItAccepted(
      @ForAll @Size(max = 6) List<@IntRange(max = 4) Integer> puts,
      @ForAll @Size(max = 3) List<@IntRange(max = 5) Integer> consumersLimits,
      @ForAll @IntRange(max = 4) int closesAt,
      @ForAll @IntRange(max = 2) int capacity)
      throws Exception {
    List<Integer> accepted = new ArrayList<>();
    List<Integer> delivered = new ArrayList<>();
    AsyncQueue<Integer> queue = new AsyncQueue<>(capacity);

    run(TimeSource.virtual(), () -> {
      runTaskGroup(group -> {
        puts.forEach(second -> group.createTask(() -> {
          sleep(ofSeconds(second));
          try {
            queue.put(second);
            accepted.add(second);
          } catch (QueueClosedException e) {
            assertTrue(queue.isClosed());
          }
        }));
        consumersLimits.forEach(limit -> group.createTask(() -> withTimeoutOrEmpty(
            ofSeconds(limit), () -> Form.FOR_EACH_CONCURRENT.apply(queue, 2, delivered::add))));
        sleep(ofSeconds(closesAt));
        queue.close();
      });
      queue.forEach(delivered::add);
    });

    assertThat(delivered).containsExactlyInAnyOrderElementsOf(accepted);
  }

  /** An item is the second at which it is put. Each poll has a limit, and a timeout around it. */
  @Property(seed = SEED, tries = TRIES)
  void pollsThatTimeOutLoseNothingOfASortedQueueAndTakeItsLeast(
      @ForAll @Size(max = 8) List<@IntRange(max = 6) Integer> puts,
      @ForAll @Size(max = 8) List<@IntRange(max = 8) Integer> limits)
      throws Exception {
    Comparator<Integer> newestFirst = Comparator.reverseOrder();
    AsyncQueue<Integer> queue = new AsyncQueue<>(0, newestFirst);
    PriorityQueue<Integer> expected = new PriorityQueue<>(newestFirst);

    run(
        TimeSource.virtual(),
        () -> runTaskGroup(group -> {
          puts.forEach(second -> group.createTask(() -> {
            sleep(ofSeconds(second));
            queue.put(second);
            expected.add(second);
          }));
          for (int limit : limits) {
            withTimeoutOrEmpty(ofSeconds(limit / 3), () -> queue.poll(ofSeconds(limit % 3)))
                .ifPresent(item -> assertEquals(expected.poll(), item));
            sleep(ofSeconds(limit % 2));
          }
        }));

    while (!expected.isEmpty()) {
      assertEquals(expected.poll(), queue.poll());
    }
    assertEquals(0, queue.size());
  }

  /** Each party gives up a second and a half after it arrives. */
  @Property(seed = SEED, tries = TRIES)
  void aBarrierLetsOnlyWholeRoundsPass(
      @ForAll @Size(max = 8) List<@IntRange(max = 6) Integer> arrivals,
      @ForAll @IntRange(min = 1, max = 4) int parties)
      throws Exception {
    AsyncBarrier barrier = new AsyncBarrier(parties);
    List<Integer> numbers = new ArrayList<>();

    run(
        TimeSource.virtual(),
        () -> forEachConcurrent(arrivals, 8, second -> {
          sleep(ofSeconds(second));
          withTimeoutOrEmpty(ofMillis(1_500), barrier::await).ifPresent(numbers::add);
        }));

    assertEquals(0, numbers.size() % parties);
    for (int number = 0; number < parties; number++) {
      assertEquals(numbers.size() / parties, Collections.frequency(numbers, number));
    }
  }
}
