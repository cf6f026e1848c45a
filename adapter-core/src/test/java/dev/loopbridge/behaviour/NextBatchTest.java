package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.asCompleted;
import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.forEachConcurrent;
import static dev.loopbridge.Async.generate;
import static dev.loopbridge.Async.mapOrdered;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeoutOrEmpty;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.AsyncFunction;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.LoopTime;
import dev.loopbridge.Task;
import dev.loopbridge.sync.AsyncQueue;
import dev.loopbridge.sync.AsyncSemaphore;
import dev.loopbridge.sync.Permit;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NextBatchTest extends CoreFixture {
  /** Each kind gives its items at the second that they name. */
  enum Kind {
    GENERATOR,
    QUEUE,
    MAP;

    AsyncIterator<Integer> of(Integer... seconds) {
      List<Integer> items = List.of(seconds);
      LoopTime start = EventLoop.current().time();
      AsyncFunction<Integer, Integer> onTime = second -> {
        sleep(start.plus(ofSeconds(second)).since(EventLoop.current().time()));
        return second;
      };
      return switch (this) {
        case GENERATOR ->
          generate(out -> {
            for (int item : items) {
              out.emit(onTime.apply(item));
            }
          });
        case MAP -> mapOrdered(items, 1, onTime);
        case QUEUE -> {
          AsyncQueue<Integer> queue = new AsyncQueue<>(1);
          createTask(() -> {
            try (queue) {
              forEachConcurrent(items, 1, item -> queue.put(onTime.apply(item)));
            }
          });
          yield queue.iterator();
        }
      };
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBatchEndsAtItsSizeItsWindowOrTheEndAndTheWindowOpensAtTheFirstItem(Kind kind)
      throws Exception {
    virtually(() -> {
      AsyncIterator<Integer> items = kind.of(10, 11, 12, 13, 14, 30);

      assertEquals(List.of(10, 11, 12), items.nextBatch(3, ofSeconds(5)));
      assertClockAt(12);
      assertEquals(List.of(13, 14), items.nextBatch(3, ofSeconds(5)));
      assertClockAt(18);
      assertEquals(List.of(30), items.nextBatch(3, ofSeconds(5)));
      assertEquals(List.of(), items.nextBatch(3, ofSeconds(5)));
      assertClockAt(30);
    });
  }

  @ParameterizedTest
  @EnumSource
  void aBatchThatTimesOutOrLosesARaceLeavesItsItemsForTheNextRead(Kind kind) throws Exception {
    virtually(() -> {
      AsyncIterator<Integer> items = kind.of(1, 2, 4, 9);
      Coroutine<List<Integer>> batch = () -> items.nextBatch(9, ofHours(1));

      assertEquals(Optional.empty(), withTimeoutOrEmpty(ofSeconds(3), batch));
      assertEquals(List.of(), race(batch, valueAfter(3, List.<Integer>of())));

      assertEquals(List.of(1, 2, 4, 9), batch.await());
    });
  }

  @ParameterizedTest
  @EnumSource
  void anItemThatACancelledBatchGivesBackWakesAnotherReader(Kind kind) throws Exception {
    virtually(() -> {
      AsyncIterator<Integer> items = kind.of(0, 9);
      Task<List<Integer>> batch = createTask(() -> items.nextBatch(9, ofHours(1)));
      sleep(ofSeconds(1));
      Task<Integer> other = started(items::next);

      cancelAndAwait(batch);

      assertEquals(0, await(other));
      assertClockAt(1);
    });
  }

  @Test
  void aFailureEndsTheBatchAndIsThrownByTheNextRead() throws Exception {
    virtually(() -> {
      AsyncIterator<Integer> items = generate(out -> {
        out.emit(1);
        throw failure;
      });

      assertEquals(List.of(1), items.nextBatch(9, ofHours(1)));
      assertThrowsSame(failure, () -> items.nextBatch(9, ofHours(1)));
    });
  }

  @Test
  void aWindowOfZeroTakesWhatIsAtHand() throws Exception {
    virtually(() -> {
      AsyncQueue<Integer> queue = new AsyncQueue<>();
      List.of(1, 2).forEach(queue::offer);

      assertEquals(List.of(1, 2), queue.iterator().nextBatch(9, Duration.ZERO));
      turns();
    });
  }

  @Test
  void asCompletedGivesBatchesOfFutures() throws Exception {
    virtually(() -> {
      var futures = asCompleted(List.of(valueAfter(1, 1), valueAfter(2, 2), valueAfter(9, 9)));
      withTimeoutOrEmpty(ofSeconds(3), () -> futures.nextBatch(9, ofHours(1)));

      assertThat(futures.nextBatch(9, ofSeconds(1))).map(Future::result).containsExactly(1, 2);
    });
  }

  @Test
  void aUsersOwnIteratorHasTheItemsOfACancelledBatchDiscarded() throws Exception {
    AsyncSemaphore semaphore = new AsyncSemaphore(2);
    AsyncIterator<Permit> permits = new AsyncIterator<>() {
      @Override
      public boolean hasNext() {
        return true;
      }

      @Override
      public Permit next() {
        return semaphore.acquire();
      }

      @Override
      public void close() {}
    };

    virtually(() -> {
      withTimeoutOrEmpty(ofSeconds(1), () -> permits.nextBatch(9, ofHours(1)));

      assertThat(permits.nextBatch(9, ofSeconds(1))).hasSize(2);
    });
  }

  @Test
  void aBadSizeOrANullWindowIsRefusedBeforeAnyRead() throws Exception {
    virtually(() -> {
      AsyncIterator<Integer> items = generate(out -> trace.add("read"));

      assertThat(assertThrows(IllegalArgumentException.class, () -> items.nextBatch(0, ofHours(1))))
          .hasMessage("max must be at least 1, but is 0.");
      assertThat(assertThrows(NullPointerException.class, () -> items.nextBatch(1, null)))
          .hasMessage("window");
    });

    trace.assertIs();
  }
}
