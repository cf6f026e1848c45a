package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.asCompleted;
import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.waitUntil;
import static dev.loopbridge.ReturnWhen.ALL_COMPLETED;
import static dev.loopbridge.ReturnWhen.FIRST_COMPLETED;
import static dev.loopbridge.ReturnWhen.FIRST_EXCEPTION;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Task;
import dev.loopbridge.WaitResult;
import dev.loopbridge.contract.Steps;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code asCompleted} and {@code waitUntil}, which watch futures and neither read nor cancel. */
class WaitingTest extends CoreFixture {
  @Test
  void asCompletedYieldsTheTasksThemselvesOnceEachAsTheyEnd() throws Exception {
    virtually(() -> {
      Task<Integer> slow = createTask(valueAfter(3, 3));
      Task<Integer> failing = createTask(failureAfter(2, failure));
      Task<Integer> cancelled = createTask(Steps::hang);
      EventLoop.current().callLater(ofSeconds(1), cancelled::cancel);

      List<Future<Integer>> order = new ArrayList<>();
      asCompleted(List.of(slow, failing, slow, cancelled)).forEach(order::add);

      assertEquals(List.of(cancelled, failing, slow), order);
      assertThrowsSame(failure, failing::result);
    });
  }

  @Test
  void asCompletedOfNothingIsEmpty() throws Exception {
    virtually(() -> assertFalse(asCompleted(List.of(), ofSeconds(1)).hasNext()));
  }

  @Test
  void asCompletedStartsItsCoroutinesBeforeTheFirstRead() throws Exception {
    virtually(() -> {
      AsyncIterator<Future<Integer>> results = asCompleted(List.of(valueAfter(2, 1)));
      sleep(ofSeconds(2));

      assertEquals(1, results.next().result());
      assertClockAt(2);
    });
  }

  @Test
  void pastTheDeadlineEachOperandLeftIsATimeoutAndRunsOn() throws Exception {
    virtually(() -> {
      Task<Integer> slow = createTask(valueAfter(9, 9));
      AsyncIterator<Future<Integer>> results =
          asCompleted(List.of(slow, valueAfter(1, 1), valueAfter(8, 8)), ofSeconds(2));

      assertEquals(1, results.next().result());
      assertThrows(TimeoutException.class, results.next()::result);
      assertThrows(TimeoutException.class, results.next()::result);
      assertFalse(results.hasNext());
      assertClockAt(2);
      assertEquals(9, await(slow));
    });
  }

  @Test
  void timeoutsThatNobodyReadsAreNotReportedButALateOperandsFailureIs() throws Exception {
    virtually(() -> {
      asCompleted(List.of(failureAfter(2, failure)), ofSeconds(1)).next();
      sleep(ofSeconds(2));
    });

    assertReportedOnce(failure);
  }

  @Test
  void aTimedOutReadOfAsCompletedLosesNothing() throws Exception {
    virtually(() -> {
      AsyncIterator<Future<Integer>> results = asCompleted(List.of(valueAfter(2, 1)));

      assertThrows(TimeoutException.class, () -> waitFor(results::next, ofSeconds(1)));

      assertEquals(1, results.next().result());
    });
  }

  @Test
  void closingAsCompletedCancelsNoOperand() throws Exception {
    virtually(() -> {
      Task<Integer> slow = createTask(valueAfter(1, 1));
      AsyncIterator<Future<Integer>> results = asCompleted(List.of(slow));

      results.close();

      assertEquals(1, await(slow));
      assertFalse(results.hasNext());
    });
  }

  @Test
  void waitUntilListsEachFutureOnceInArgumentOrder() throws Exception {
    virtually(() -> {
      List<Task<Integer>> tasks = Stream.of(9, 2, 8, 1)
          .map(seconds -> createTask(valueAfter(seconds, seconds)))
          .toList();
      List<Task<Integer>> twice = Stream.concat(tasks.stream(), tasks.stream()).toList();

      WaitResult<Integer> result = waitUntil(ALL_COMPLETED, twice, ofSeconds(3));

      assertEquals(List.of(tasks.get(1), tasks.get(3)), result.done());
      assertEquals(List.of(tasks.get(0), tasks.get(2)), result.pending());
      assertEquals(List.of(9, 8), await(gather(result.pending())));
    });
  }

  @Test
  void aCancelIsACompletionButNoException() throws Exception {
    virtually(() -> {
      Task<Integer> cancelled = createTask(Steps::hang);
      Task<Integer> failing = createTask(failureAfter(2, failure));
      List<Task<Integer>> tasks = List.of(cancelled, failing, createTask(Steps::hang));
      EventLoop.current().callLater(ofSeconds(1), cancelled::cancel);

      assertEquals(List.of(cancelled), waitUntil(FIRST_COMPLETED, tasks, null).done());
      assertEquals(
          List.of(cancelled, failing), waitUntil(FIRST_EXCEPTION, tasks, null).done());
      assertThrowsSame(failure, failing::result);
    });
  }

  @Test
  void cancellingTheCallerOfWaitUntilCancelsNoOperand() throws Exception {
    virtually(() -> {
      Task<Integer> operand = createTask(valueAfter(1, 1));

      cancelAndAwait(started(() -> waitUntil(ALL_COMPLETED, List.of(operand), null)));

      assertEquals(1, await(operand));
    });
  }
}
