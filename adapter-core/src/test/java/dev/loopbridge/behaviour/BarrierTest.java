package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.Coroutine;
import dev.loopbridge.Task;
import dev.loopbridge.sync.AsyncBarrier;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BarrierTest extends CoreFixture {
  @Test
  void partiesPassTogetherAndAreNumberedInOrderOfArrival() throws Exception {
    virtually(() -> {
      AsyncBarrier barrier = new AsyncBarrier(3);

      List<Integer> numbers = mapConcurrent(List.of(3, 1, 2), 3, seconds -> {
        sleep(ofSeconds(seconds));
        int number = barrier.await();
        assertClockAt(3);
        return number;
      });

      assertEquals(List.of(2, 0, 1), numbers);
    });
  }

  @Test
  void aCancelledPartyNoLongerCounts() throws Exception {
    virtually(() -> {
      AsyncBarrier barrier = new AsyncBarrier(3);
      Task<Integer> leaves = started(barrier::await);
      Task<Integer> first = started(barrier::await);
      leaves.cancel();
      Task<Integer> second = started(barrier::await);
      assertFalse(first.isDone());

      assertEquals(2, barrier.await());
      assertEquals(List.of(0, 1), await(gather(first, second)));
    });
  }

  @Test
  void aBarrierServesRoundAfterRoundAcrossLoops() throws Exception {
    AsyncBarrier barrier = new AsyncBarrier(3);
    Coroutine<List<Integer>> party =
        () -> Stream.generate(barrier::await).limit(200).toList();
    List<Task<List<Integer>>> parties =
        Stream.generate(() -> newLoop().createTask(party)).limit(3).toList();

    List<List<Integer>> numbers = run(() -> await(gather(parties)));

    for (int round = 0; round < 200; round++) {
      int index = round;
      assertThat(numbers).map(own -> own.get(index)).containsExactlyInAnyOrder(0, 1, 2);
    }
  }

  @Test
  void aBarrierNeedsAtLeastOneParty() throws Exception {
    assertThat(assertThrows(IllegalArgumentException.class, () -> new AsyncBarrier(0)))
        .hasMessage("parties must be at least 1, but is 0.");
    virtually(() -> assertEquals(0, new AsyncBarrier(1).await()));
  }
}
