package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.onAnotherThread;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.sync.AsyncQueue;
import dev.loopbridge.sync.QueueClosedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A queue's end, its iterators, its timed poll and its order. */
class QueueClosingTest extends CoreFixture {
  @Test
  void aClosedQueueRefusesItemsAndGivesUpThoseThatItHas() throws Exception {
    virtually(() -> {
      AsyncQueue<Integer> queue = new AsyncQueue<>();
      queue.put(1);
      queue.close();

      assertTrue(queue.isClosed());
      assertThrows(QueueClosedException.class, () -> queue.put(2));
      assertThrows(QueueClosedException.class, () -> queue.offer(2));
      assertEquals(1, queue.take());
      assertThrows(QueueClosedException.class, queue::take);
      assertThrows(QueueClosedException.class, () -> queue.poll(ofSeconds(1)));
      assertNull(queue.poll());
    });
  }

  @Test
  void closingFromAnyThreadWakesThoseWhoWaitToTakeOrPut() throws Exception {
    virtually(() -> {
      AsyncQueue<Integer> empty = new AsyncQueue<>();
      AsyncQueue<Integer> full = new AsyncQueue<>(1);
      full.put(1);
      List<Task<?>> waiting =
          List.of(createTask(empty::take), createTask(empty::take), createTask(() -> full.put(2)));
      turns();

      onAnotherThread(empty::close);
      onAnotherThread(full::close);

      waiting.forEach(task -> assertThrows(QueueClosedException.class, task::await));
      assertEquals(1, full.size());
    });
  }

  @Test
  void consumersOnSeveralLoopsShareTheItemsAndAllEndAtTheClose() throws Exception {
    AsyncQueue<Integer> queue = new AsyncQueue<>(4);
    List<Integer> items = IntStream.range(0, 2_000).boxed().toList();
    List<Integer> seen = Collections.synchronizedList(new ArrayList<>());
    List<Task<Void>> consumers = Stream.generate(this::newLoop)
        .limit(3)
        .map(loop -> loop.createTask(() -> queue.forEach(seen::add)))
        .toList();

    run(() -> {
      try (queue) {
        items.forEach(queue::put);
      }
      await(gather(consumers));
    });

    assertEquals(items, seen.stream().sorted().toList());
  }

  @Test
  void closingAnIteratorPutsBackItsItemAndLeavesTheQueueOpen() throws Exception {
    virtually(() -> {
      AsyncQueue<Integer> queue = new AsyncQueue<>();
      List.of(1, 2).forEach(queue::offer);
      AsyncIterator<Integer> items = queue.iterator();
      assertTrue(items.hasNext());

      items.close();

      assertFalse(items.hasNext());
      queue.put(3);
      assertEquals(List.of(1, 2, 3), List.of(queue.take(), queue.take(), queue.take()));
    });
  }

  @Test
  void closingAnIteratorEndsItsWaitingReaderAlone() throws Exception {
    virtually(() -> {
      AsyncQueue<Integer> queue = new AsyncQueue<>();
      AsyncIterator<Integer> items = queue.iterator();
      Task<Boolean> reader = started(items::hasNext);
      Task<Integer> taker = started(queue::take);

      queue.put(1);
      items.close();

      assertFalse(await(reader));
      assertEquals(1, await(taker));
    });
  }

  @Test
  void aTimedPollGivesNullAtItsLimitAndLosesNoItemThatTiesWithIt() throws Exception {
    virtually(() -> {
      AsyncQueue<Integer> queue = new AsyncQueue<>();
      assertNull(queue.poll(ofSeconds(1)));

      EventLoop.current().callLater(ofSeconds(1), () -> queue.offer(1));
      assertEquals(1, queue.poll(ofSeconds(5)));
      assertClockAt(2);

      EventLoop.current().callLater(ofSeconds(1), () -> queue.offer(2));
      assertThat(Arrays.asList(queue.poll(ofSeconds(1)), queue.poll()))
          .containsExactlyInAnyOrder(2, null);
    });
  }

  @Test
  void aComparatorPutsTheLeastItemFirstAndKeepsEqualOnesInOrder() throws Exception {
    virtually(() -> {
      AsyncQueue<String> queue = new AsyncQueue<>(4, Comparator.comparing(String::length));
      List.of("ccc", "b", "dd", "a").forEach(queue::offer);
      assertFalse(queue.offer("e"));
      try (AsyncIterator<String> peek = queue.iterator()) {
        assertTrue(peek.hasNext());
      }
      queue.close();

      assertEquals(List.of("b", "a", "dd", "ccc"), queue.iterator().nextBatch(9, ofHours(1)));
    });
  }

  @Test
  void aComparatorThatThrowsFailsOnlyThatPut() throws Exception {
    virtually(() -> {
      AsyncQueue<String> queue = new AsyncQueue<>(1, Comparator.comparing(Integer::valueOf));
      queue.put("1");
      Task<Void> bad = createTask(() -> queue.put("one"));
      createTask(() -> queue.put("2"));
      turns();

      assertEquals("1", queue.take());
      assertThrows(NumberFormatException.class, bad::await);
      assertEquals("2", queue.take());
    });
  }

  @Test
  void aNullComparatorOrLimitIsRefusedByName() {
    assertThat(assertThrows(NullPointerException.class, () -> new AsyncQueue<String>(1, null)))
        .hasMessage("comparator");
    assertThat(assertThrows(NullPointerException.class, () -> new AsyncQueue<>().poll(null)))
        .hasMessage("limit");
  }

  @Test
  void aReaderGetsWhatIsQueuedAndThenTheCauseOfABrokenFeed() throws Exception {
    AsyncQueue<Integer> queue = new AsyncQueue<>();

    virtually(() -> {
      createTask(() -> {
        queue.put(1);
        sleep(ofSeconds(1));
        queue.put(2);
        queue.close(failure);
      });
      assertThrowsSame(failure, () -> queue.forEach(item -> trace.add("read " + item)));
      assertThrowsSame(failure, queue::take);
      assertThrowsSame(failure, () -> queue.poll(ofSeconds(1)));
      assertNull(queue.poll());
    });

    trace.assertIs("read 1", "read 2");
  }

  @Test
  void aCauseEndsABatchAndIsThrownByTheNextRead() throws Exception {
    AsyncQueue<Integer> queue = new AsyncQueue<>();
    queue.offer(1);
    queue.close(failure);

    virtually(() -> {
      AsyncIterator<Integer> items = queue.iterator();
      assertEquals(List.of(1), items.nextBatch(10, ofSeconds(1)));
      assertThrowsSame(failure, () -> items.nextBatch(10, ofSeconds(1)));
    });
  }

  @Test
  void aProducerIsToldTheCause() throws Exception {
    AsyncQueue<Integer> queue = new AsyncQueue<>(1);

    virtually(() -> {
      queue.put(1);
      EventLoop.current().callLater(ofSeconds(1), () -> queue.close(failure));
      assertSame(
          failure, assertThrows(QueueClosedException.class, () -> queue.put(2)).getCause());
      assertSame(
          failure,
          assertThrows(QueueClosedException.class, () -> queue.offer(2)).getCause());
    });
  }

  @Test
  void onlyTheFirstCloseCounts() throws Exception {
    AsyncQueue<Integer> broken = new AsyncQueue<>();
    broken.close(failure);
    broken.close(otherFailure);
    broken.close();
    AsyncQueue<Integer> finished = new AsyncQueue<>();
    finished.close();
    finished.close(failure);

    virtually(() -> {
      assertThrowsSame(failure, broken::take);
      assertFalse(finished.iterator().hasNext());
    });
  }
}
