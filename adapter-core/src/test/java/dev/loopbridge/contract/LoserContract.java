package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.generate;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.raiseLater;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Async;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.IteratorForm;
import dev.loopbridge.sync.AsyncLock;
import dev.loopbridge.sync.AsyncQueue;
import dev.loopbridge.sync.AsyncSemaphore;
import dev.loopbridge.sync.Permit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A loser takes nothing, and what it has already produced is not dropped unseen. */
abstract class LoserContract extends TimedFixture {
  LoserContract(Bridge bridge) {
    super(bridge);
  }

  @Test
  void aRaceOfTwoTakesOverABacklogLosesNoItem() {
    AsyncQueue<Integer> odd = new AsyncQueue<>();
    AsyncQueue<Integer> even = new AsyncQueue<>();
    IntStream.rangeClosed(1, 200).forEach(item -> (item % 2 == 1 ? odd : even).offer(item));
    inSubscription(() -> {
      while (!odd.isEmpty() || !even.isEmpty()) {
        ledger.deliver(race(odd::take, even::take));
      }
    });

    ledger.assertAccountsFor(() -> 200);
    ledger.discarded.assertIs();
  }

  @Test
  void ofTwoTakesThatAreWokenTogetherOnlyTheWinnerTakes() {
    AsyncQueue<Integer> first = new AsyncQueue<>();
    AsyncQueue<Integer> second = new AsyncQueue<>();
    inSubscription(() -> {
      Task<Integer> select = createTask(() -> race(first::take, second::take));
      turns();
      second.put(2);
      first.put(1);
      assertEquals(2, select.await());
      assertEquals(1, first.poll());
    });
  }

  @OnEach
  void aLoserTakesNoItemFromAnIterator(IteratorForm form) {
    inSubscription(() -> {
      AsyncIterator<Integer> items = form.open(Source.of(2), ledger);
      assertTrue(items.hasNext());
      assertEquals(RESULT, race(() -> RESULT, items::next));
      assertEquals(1, items.next());
    });
  }

  @OnEach
  void aRaceOfTwoIteratorsIsASelect(IteratorForm form) {
    play(() -> {
          AsyncIterator<Integer> slow = form.open(answerAfter(2), ledger);
          AsyncIterator<Integer> quick = form.open(answerAfter(1), ledger);
          assertEquals(1, race(slow::next, quick::next));
          assertFalse(quick.hasNext());
          assertEquals(1, slow.next());
        })
        .completion();
    ledger.discarded.assertIs();
  }

  @Test
  void anAcquireThatTiesWithASleepLeavesTheLockFree() {
    AsyncLock lock = new AsyncLock();
    inSubscription(() -> {
      Permit held = lock.acquire();
      Coroutine<Permit> giveUp = () -> {
        sleep(ofSeconds(1));
        held.close();
        return null;
      };
      assertNull(race(lock::acquire, giveUp));
      assertFalse(lock.isLocked());
      assertNull(race(() -> null, lock::acquire));
      assertFalse(lock.isLocked());
    });
  }

  @Test
  void takePutAndAcquireThrowADisposeThatIsDue() {
    AsyncQueue<Integer> queue = new AsyncQueue<>();
    queue.offer(1);
    AsyncLock lock = new AsyncLock();
    AsyncSemaphore semaphore = new AsyncSemaphore();
    List<Coroutine.OfVoid> calls =
        List.of(queue::take, () -> queue.put(2), lock::acquire, semaphore::acquire);
    disposeAt(1, () -> {
      for (Coroutine.OfVoid call : calls) {
        createTask(() -> {
          uncancellable(() -> sleep(ofSeconds(2)));
          assertThrows(CancelledError.class, call::await);
          trace.add("thrown");
        });
      }
    });

    assertFinalTrace("thrown", "thrown", "thrown", "thrown");
    assertEquals(1, queue.size());
    assertFalse(lock.isLocked() || semaphore.isLocked());
  }

  @OnEach
  void aDisposedConsumerOfAFullQueueTakesNoMore(BuilderForm builder) {
    AsyncQueue<Integer> queue = new AsyncQueue<>(3_000);
    IntStream.range(0, 3_000).forEach(queue::offer);
    Gate firstItem = new Gate();
    Probe probe = subscribeTo(builder, () -> {
      while (!queue.isEmpty()) {
        queue.take();
        firstItem.block();
      }
    });
    firstItem.blockUntilReached();
    probe.cancel();
    firstItem.open();

    assertFinalTrace();
    assertEquals(2_999, queue.size());
  }

  @Test
  void theValuesOfAFailedZipAreDiscardedOnceEach() {
    inSubscription(() -> assertThrowsSame(
        failure,
        () -> zip(() -> 1, () -> 1, () -> 2, () -> raiseLater(failure), (a, b, c, d) -> 0)));
    assertDiscarded(1, 2);
  }

  @Test
  void theValuesOfADisposedZipAreDiscarded() {
    disposeAt(1, () -> zip(() -> 1, () -> hangThen(() -> note("cancelled")), Integer::sum));

    assertFinalTrace("cancelled at 1");
    assertDiscarded(1);
  }

  @Test
  void aValueThatALoserStillReturnsIsDiscardedUnlessItIsTheWinners() {
    inSubscription(
        () -> assertEquals(1, race(() -> despiteACancel(2), () -> despiteACancel(1), () -> 1)));
    assertDiscarded(2);
  }

  @Test
  void thePermitOfAFailedZipIsClosed() throws Exception {
    AsyncLock lock = new AsyncLock();
    Async.run(() -> assertThrowsSame(
        failure, () -> zip(lock::acquire, () -> raiseLater(failure), (permit, other) -> 0)));
    assertFalse(lock.isLocked());
  }

  @Test
  void anItemOfAGeneratorThatNobodyTookIsDiscarded() {
    inSubscription(() -> {
      try (AsyncIterator<Integer> items = generate(out -> out.emit(1))) {
        assertTrue(items.hasNext());
      }
    });
    assertDiscarded(1);
  }

  @Test
  void anItemThatAGeneratorEmitsAfterItsReaderWasDisposedIsDiscarded() {
    disposeAt(1, () -> {
      AsyncIterator<Integer> items = generate(out -> out.emit(despiteACancel(1)));
      assertThrows(CancelledError.class, items::hasNext);
      note("cancelled");
    });

    assertFinalTrace("cancelled at 1");
    assertDiscarded(1);
  }

  @Test
  void anItemThatAGeneratorEmitsAfterATimeoutIsKeptForTheNextRead() {
    inSubscription(() -> {
      AsyncIterator<Integer> items = generate(out -> out.emit(delayed(2)));
      assertThrows(TimeoutException.class, () -> withTimeout(ofSeconds(1), items::next));
      assertEquals(2, items.next());
    });
    assertDiscarded();
  }

  @Test
  void theFailureOfAGeneratorWhoseReaderTimedOutIsDeliveredOnce() {
    inSubscription(() -> {
      try (AsyncIterator<Integer> items = generate(out -> failAfter(2, failure))) {
        assertThrows(TimeoutException.class, () -> withTimeout(ofSeconds(1), items::next));
        sleep(ofSeconds(5));
        assertThrowsSame(failure, items::hasNext);
        assertFalse(items.hasNext());
      }
    });
  }

  @OnEach
  void theFailureOfAGeneratorThatIsCancelledWithItsReaderIsDeliveredOnce(Canceller canceller) {
    Journal<Throwable> delivered = new Journal<>();
    Coroutine<Integer> reader = () -> {
      try (AsyncIterator<Integer> items = generate(out -> hangThen(() -> raise(otherFailure)))) {
        return items.next();
      }
    };
    inSubscription(() -> {
      EventLoop.current().setExceptionHandler(delivered::add);
      canceller.run(reader, failure).forEach(delivered::add);
    });
    assertThat(delivered.entries()).containsOnlyOnce(otherFailure);
  }

  @Test
  void theFailureOfAGeneratorThatIsDisposedWithItsReaderIsReportedOnce() {
    disposeAt(1, () -> {
      try (AsyncIterator<Integer> items = generate(out -> hangThen(() -> raise(failure)))) {
        ledger.deliver(items.next());
      }
    });
    assertReportedOnce(failure);
  }

  @Test
  void aValueThatToThreadReturnsAfterACancelIsDiscarded() {
    CompletableFuture<Integer> resource = new CompletableFuture<>();
    Probe probe = launch(() -> toThread(() -> {
      trace.add("working");
      return resource.join();
    }));
    trace.blockUntil("working");
    probe.cancel();
    blockUntilNoTaskIsLive();

    resource.complete(1);

    assertDiscarded(1);
  }

  @Test
  void aValueOfAStageThatLosesToACancelIsDiscarded() {
    inSubscription(() -> {
      CompletableFuture<Integer> justBefore = new CompletableFuture<>();
      CompletableFuture<Integer> after = new CompletableFuture<>();
      Task<Integer> first = createTask(() -> await(justBefore));
      Task<Integer> second = createTask(() -> await(after.minimalCompletionStage()));
      turns();
      justBefore.complete(1);
      first.cancel();
      second.cancel();
      turns();
      after.complete(2);
    });
    assertDiscarded(1, 2);
  }

  private static Integer delayed(int seconds) {
    sleep(ofSeconds(seconds));
    return seconds;
  }

  private static Integer despiteACancel(Integer value) {
    assertThrows(CancelledError.class, Steps::hang);
    return value;
  }
}
