package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.currentTask;
import static dev.loopbridge.Async.generate;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raiseLater;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MapConcurrentTest extends CoreFixture {
  @Test
  void resultsAreInInputOrderAndAFreePlaceIsFilledAtOnce() throws Exception {
    virtually(() -> {
      List<Integer> seconds = List.of(4, 1, 2, 1);

      assertEquals(seconds, mapConcurrent(seconds, 2, item -> await(valueAfter(item, item))));
      assertClockAt(4);
    });
  }

  @Test
  void inputMayBeEmptyAndItemsAndResultsNull() throws Exception {
    virtually(() -> {
      List<String> withNull = Arrays.asList("a", null);

      assertEquals(List.of(), mapConcurrent(List.of(), 1, item -> item));
      assertEquals(withNull, mapConcurrent(withNull, Integer.MAX_VALUE, item -> item));
    });
  }

  @Test
  void anItemIsTakenOnlyWhenThereIsRoomForIt() throws Exception {
    virtually(() -> {
      AsyncIterator<Integer> items = generate(out -> List.of(1, 2, 3).forEach(item -> {
        trace.add("took " + item);
        out.emit(item);
      }));

      mapConcurrent(items, 2, item -> {
        sleep(ofSeconds(item * item));
        trace.add("did " + item);
        return item;
      });
    });

    trace.assertIs("took 1", "took 2", "did 1", "took 3", "did 2", "did 3");
  }

  @Test
  void aFailureCancelsTheRunningCallsAndStartsNoMore() throws Exception {
    List<Coroutine<Integer>> calls = List.of(
        slowCleanUp("running"),
        failingCleanUp(otherFailure),
        failureAfter(1, failure),
        () -> hangThenTrace("waiting"));

    virtually(() -> {
      assertThrowsSame(failure, () -> mapConcurrent(calls, 3, Coroutine::await));
      trace.assertIs("running");
    });

    assertThat(failure.getSuppressed()).containsExactly(otherFailure);
  }

  @Test
  void aFailureIsThrownEvenWhileTheInputIsSilent() throws Exception {
    virtually(() -> {
      AsyncIterator<Integer> items = generate(out -> {
        out.emit(1);
        hang();
      });

      assertThrowsSame(
          failure, () -> mapConcurrent(items, 2, item -> await(failureAfter(1, failure))));
    });
  }

  @Test
  void aFailureOfTheInputCancelsTheRunningCalls() throws Exception {
    virtually(() -> {
      AsyncIterator<String> items = generate(out -> {
        out.emit("running");
        raiseLater(failure);
      });

      assertThrowsSame(failure, () -> mapConcurrent(items, 2, item -> await(slowCleanUp(item))));
      trace.assertIs("running");
    });
  }

  @Test
  void aCallThatIsCancelledLeavesNoHoleInTheResults() throws Exception {
    List<Coroutine<Integer>> calls = List.of(slowCleanUp("other"), () -> {
      currentTask().cancel();
      return hang();
    });

    virtually(() -> {
      assertThrows(CancelledError.class, () -> mapConcurrent(calls, 2, Coroutine::await));
      trace.assertIs("other");
    });
  }

  @Test
  void aTimeoutWaitsForTheRunningCallsOfAnEndlessInput() throws Exception {
    Iterable<String> endless = () -> Stream.generate(() -> "call").iterator();

    virtually(() -> {
      assertThrows(
          TimeoutException.class,
          () -> withTimeout(
              ofSeconds(1), () -> mapConcurrent(endless, 2, item -> await(slowCleanUp(item)))));

      trace.assertIs("call", "call");
    });
  }
}
