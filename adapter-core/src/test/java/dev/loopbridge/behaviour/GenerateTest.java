package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.generate;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.onAnotherThread;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Producer;
import dev.loopbridge.Task;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GenerateTest extends CoreFixture {
  @Test
  void theProducerRunsOnlyAsFarAsTheReaderAsks() throws Exception {
    virtually(() -> {
      AsyncIterator<Integer> items = generate(out -> {
        trace.add("started");
        out.emit(1);
        trace.add("resumed");
      });
      sleep(ofSeconds(1));
      trace.assertIs();

      assertTrue(items.hasNext());
      assertTrue(items.hasNext());
      assertEquals(1, items.next());
      sleep(ofSeconds(1));
      trace.assertIs("started");

      assertFalse(items.hasNext());
      trace.assertIs("started", "resumed");
      assertThrows(NoSuchElementException.class, items::next);
    });
  }

  @Test
  void aGeneratorThatIsNeverReadNeverStarts() throws Exception {
    virtually(() -> {
      generate(out -> trace.add("closed")).close();
      generate(out -> trace.add("forgotten"));
      turns();
    });

    trace.assertIs();
  }

  @Test
  void aCheckedFailureIsThrownAsItIsAfterTheItems() throws Exception {
    virtually(() -> {
      AsyncIterator<Integer> items = generate(out -> {
        out.emit(1);
        throw failure;
      });

      assertEquals(1, items.next());
      assertThrowsSame(failure, items::hasNext);
      assertFalse(items.hasNext());
    });
  }

  @Test
  void closeWaitsForTheProducersCleanUp() throws Exception {
    virtually(() -> {
      AsyncIterator<Integer> items = generate(countingThenTrace("cleaned up"));
      assertEquals(1, items.next());

      items.close();

      trace.assertIs("cleaned up");
      assertFalse(items.hasNext());
    });
  }

  @Test
  void closeThrowsTheFailureOfThatCleanUp() throws Exception {
    virtually(() -> {
      AsyncIterator<Integer> items = generate(out -> {
        assertThrows(CancelledError.class, () -> out.emit(1));
        throw failure;
      });
      items.next();

      assertThrowsSame(failure, items::close);
    });
  }

  @Test
  void aCancelledReaderClosesTheGeneratorAndWaitsForIt() throws Exception {
    virtually(() -> {
      cancelAndAwait(started(() -> {
        try (AsyncIterator<Integer> items = generate(countingThenTrace("cleaned up"))) {
          items.next();
          return hang();
        }
      }));

      trace.assertIs("cleaned up");
    });
  }

  @Test
  void theEndOfTheOpeningTaskClosesIt() throws Exception {
    virtually(() -> {
      assertEquals(
          1, await(createTask(() -> generate(countingThenTrace("cleaned up")).next())));
      sleep(ofSeconds(2));

      trace.assertIs("cleaned up");
    });
  }

  @Test
  void runLetsTheCleanUpOfAGeneratorThatWasLeftOpenFinish() throws Exception {
    virtually(() -> generate(countingThenTrace("cleaned up")).next());

    trace.assertIs("cleaned up");
  }

  @Test
  void aCleanUpsFailureIsReportedIfNobodyClosed() throws Exception {
    virtually(() -> generate(out -> {
          assertThrows(CancelledError.class, () -> out.emit(1));
          throw failure;
        })
        .next());

    assertReportedOnce(failure);
  }

  @Test
  void aTimedOutReadLeavesTheIteratorOpenAndLosesNoItem() throws Exception {
    virtually(() -> {
      AsyncIterator<Integer> items = generate(out -> out.emit(await(valueAfter(2, 7))));

      assertThrows(TimeoutException.class, () -> waitFor(items::hasNext, ofSeconds(1)));

      assertEquals(7, items.next());
      assertClockAt(2);
    });
  }

  @Test
  void aTimeoutInsideTheProducerNeverHitsTheReader() throws Exception {
    virtually(() -> {
      AsyncIterator<Integer> items = generate(out -> withTimeout(ofSeconds(1), () -> out.emit(1)));
      items.next();

      sleep(ofSeconds(2));

      assertThrows(TimeoutException.class, items::hasNext);
    });
  }

  @Test
  void severalReadersEachGetDifferentItems() throws Exception {
    virtually(() -> {
      AsyncIterator<Integer> items = generate(countingThenTrace("cleaned up"));

      assertThat(await(gather(items::next, items::next, items::next)))
          .containsExactlyInAnyOrder(1, 2, 3);
    });
  }

  @Test
  void tasksOfTheProducerMayEmit() throws Exception {
    virtually(() -> {
      AsyncIterator<String> items = generate(out -> runTaskGroup(group -> {
        group.createTask(() -> out.emit(await(valueAfter(2, "slow"))));
        group.createTask(() -> out.emit(await(valueAfter(1, "quick"))));
      }));

      items.forEach(trace::add);
    });

    trace.assertIs("quick", "slow");
  }

  @Test
  void closingTheEndOfAPipelineCleansUpAllOfIt() throws Exception {
    virtually(() -> {
      AsyncIterator<Integer> tens = generate(out -> {
        try (AsyncIterator<Integer> ones = generate(countingThenTrace("source"))) {
          ones.forEach(item -> out.emit(item * 10));
        }
      });
      assertEquals(List.of(10, 20), List.of(tens.next(), tens.next()));

      tens.close();

      trace.assertIs("source");
    });
  }

  @Test
  void closeFromAnotherThreadEndsAWaitingRead() throws Exception {
    virtually(() -> {
      AsyncIterator<Integer> items = generate(out -> await(slowCleanUp("cleaned up")));
      Task<Boolean> reader = started(items::hasNext);

      onAnotherThread(items::close);

      assertFalse(await(reader));
    });

    trace.assertIs("cleaned up");
  }

  private Producer<Integer> countingThenTrace(String event) {
    return out -> {
      try {
        IntStream.iterate(1, i -> i + 1).forEach(out::emit);
      } finally {
        sleep(ofSeconds(1));
        trace.add(event);
      }
    };
  }
}
