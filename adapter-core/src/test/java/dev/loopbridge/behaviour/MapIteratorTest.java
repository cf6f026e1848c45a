package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.generate;
import static dev.loopbridge.Async.mapOrdered;
import static dev.loopbridge.Async.mapUnordered;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.withTimeoutOrEmpty;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.Async;
import dev.loopbridge.AsyncFunction;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.sync.AsyncSemaphore;
import dev.loopbridge.sync.Permit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code mapOrdered} and {@code mapUnordered}. An item is how many seconds its call takes. */
class MapIteratorTest extends CoreFixture {
  @Test
  void mapOrderedYieldsInInputOrderAndSkipsNulls() throws Exception {
    virtually(() -> assertThat(all(mapOrdered(List.of(3, 0, 1, 2), 4, this::nullForZero)))
        .containsExactly(3, 1, 2));
  }

  @Test
  void mapUnorderedYieldsInCompletionOrderAndSkipsNulls() throws Exception {
    virtually(() -> assertThat(all(mapUnordered(List.of(3, 0, 1, 2), 4, this::nullForZero)))
        .containsExactly(1, 2, 3));
  }

  @Test
  void aSlowCallHoldsMapOrderedBackAtTheBound() throws Exception {
    virtually(() -> {
      all(mapOrdered(List.of(5, 1, 1), 2, this::nullForZero));
      assertClockAt(6);
    });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void unreadResultsNeverExceedTheBoundAndEachReadFreesAPlace(boolean ordered) throws Exception {
    virtually(() -> {
      AtomicInteger calls = new AtomicInteger();
      var results = map(ordered, Collections.nCopies(9, 0), 3, item -> calls.incrementAndGet());
      sleep(ofHours(1));
      assertEquals(3, calls.get());

      assertEquals(1, results.next());
      sleep(ofHours(1));
      assertEquals(4, calls.get());
    });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTimeoutAroundOneReadLeavesTheIteratorWorking(boolean ordered) throws Exception {
    virtually(() -> {
      var results = map(ordered, List.of(2, 3), 1, this::nullForZero);

      assertEquals(Optional.empty(), withTimeoutOrEmpty(ofSeconds(1), results::next));

      assertThat(all(results)).containsExactly(2, 3);
      assertClockAt(5);
    });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTimeoutOfTheOpeningBlockCancelsTheCallsAndLaterReadsThrow(boolean ordered)
      throws Exception {
    virtually(() -> {
      AtomicReference<AsyncIterator<Integer>> leaked = new AtomicReference<>();
      withTimeoutOrEmpty(ofSeconds(1), () -> {
        leaked.set(map(ordered, List.of(1, 2), 1, item -> await(slowCleanUp("call " + item))));
        return hang();
      });

      assertThrows(CancelledError.class, leaked.get()::hasNext);
      sleep(ofSeconds(2));
      trace.assertIs("call 1");
    });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void closingWaitsForTheCallsAndDiscardsUnreadAndLateResults(boolean ordered) throws Exception {
    virtually(() -> {
      AsyncSemaphore permits = new AsyncSemaphore(3);
      AsyncIterator<Permit> results = map(ordered, List.of(0, 9, 0), 3, seconds -> {
        Permit permit = permits.acquire();
        uncancellable(() -> sleep(ofSeconds(seconds)));
        return permit;
      });
      sleep(ofSeconds(1));

      results.close();

      assertClockAt(9);
      assertThat(permits).hasToString("AsyncSemaphore[3 free, 0 waiting]");
      assertFalse(results.hasNext());
    });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFailureComesOnceAndAfterTheResultsThatWereReady(boolean ordered) throws Exception {
    virtually(() -> {
      List<Coroutine<Integer>> calls = List.of(valueAfter(1, 1), failureAfter(2, failure));
      try (var results = map(ordered, calls, 2, Coroutine::await)) {
        sleep(ofSeconds(3));

        assertEquals(1, results.next());
        assertThrowsSame(failure, results::hasNext);
        assertFalse(results.hasNext());
      }
    });
  }

  @Test
  void aFailureThatNoReadThrewIsThrownByClose() throws Exception {
    virtually(() -> {
      var results = mapUnordered(List.of(1), 1, item -> raise(failure));
      sleep(ofSeconds(1));

      assertThrowsSame(failure, results::close);
    });
  }

  @Test
  void aFailureOfAnIteratorThatIsNeitherReadNorClosedFailsItsScope() throws Exception {
    virtually(() -> assertThrowsSame(
        failure,
        () -> scope(() -> {
          mapUnordered(List.of(1), 1, item -> raise(failure));
          sleep(ofSeconds(1));
        })));
  }

  @Test
  void closingBeforeTheFirstCallStillClosesTheSource() throws Exception {
    virtually(() -> {
      AsyncIterator<Integer> source = generate(out -> out.emit(1));

      mapOrdered(source, 1, item -> traceLater("called")).close();

      assertFalse(source.hasNext());
    });

    trace.assertIs();
  }

  @Test
  void aCallMayCloseTheIteratorThatItFeeds() throws Exception {
    virtually(() -> {
      AtomicReference<AsyncIterator<Integer>> results = new AtomicReference<>();
      results.set(mapOrdered(List.of(1), 1, item -> {
        results.get().close();
        return hang();
      }));

      assertFalse(results.get().hasNext());
    });
  }

  @Test
  void aRaceOfTwoIteratorsTakesFromTheWinnerAlone() throws Exception {
    virtually(() -> {
      var first = mapOrdered(List.of(1), 1, item -> item);
      var second = mapOrdered(List.of(2), 1, item -> item);
      turns();

      assertEquals(1, Async.<Integer>race(first::next, second::next));
      assertThat(all(second)).containsExactly(2);
    });
  }

  private Integer nullForZero(int seconds) throws Exception {
    return await(valueAfter(seconds, seconds == 0 ? null : seconds));
  }

  private static <T, R> AsyncIterator<R> map(
      boolean ordered, List<T> items, int bound, AsyncFunction<T, R> function) {
    return ordered ? mapOrdered(items, bound, function) : mapUnordered(items, bound, function);
  }

  private static <T> List<T> all(AsyncIterator<T> items) {
    List<T> all = new ArrayList<>();
    items.forEachRemaining(all::add);
    return all;
  }
}
