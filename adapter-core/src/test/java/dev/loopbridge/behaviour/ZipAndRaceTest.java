package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Steps;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class ZipAndRaceTest extends CoreFixture {
  @Test
  void zipRunsTwoToFourOperandsSideBySideAndKeepsTheirTypesAndOrder() throws Exception {
    Coroutine<String> text = valueAfter(3, "ab");
    Coroutine<Integer> count = valueAfter(1, 2);
    Coroutine<Character> mark = valueAfter(2, '!');
    Coroutine<Object> nothing = valueAfter(1, null);

    virtually(() -> {
      assertEquals("abab", zip(text, count, String::repeat));
      assertEquals("abab!", zip(text, count, mark, (t, c, m) -> t.repeat(c) + m));
      assertEquals("ab2!null", zip(text, count, mark, nothing, (t, c, m, n) -> t + c + m + n));
      assertClockAt(9);
    });
  }

  @Test
  void zipOfFuturesThatAreDoneDoesNotSuspend() throws Exception {
    virtually(() -> {
      Task<Integer> done = started(() -> 1);
      traceOnceSuspended("suspended");

      assertEquals(2, zip(done, done, Integer::sum));
      trace.assertIs();
    });
  }

  @Test
  void zipThrowsTheFirstFailureAfterTheOthersCleanUp() throws Exception {
    virtually(() -> {
      assertThrowsSame(
          failure, () -> zip(slowCleanUp("other"), failureAfter(1, failure), Integer::sum));

      trace.assertIs("other");
      assertClockAt(2);
    });
  }

  @Test
  void zipThrowsItsCombinersFailure() throws Exception {
    virtually(() -> assertThrowsSame(
        failure, () -> zip(() -> 1, () -> 2, () -> 3, (a, b, c) -> raise(failure))));
  }

  @Test
  void aSecondFailureOfZipIsReportedUnlessItIsTheSameObject() throws Exception {
    virtually(() -> assertThrowsSame(
        failure,
        () -> zip(
            failureAfter(1, failure),
            failingCleanUp(otherFailure),
            failingCleanUp(failure),
            (a, b, c) -> a)));

    assertReportedOnce(otherFailure);
  }

  @Test
  void anOperandThatSomebodyElseCancelsEndsTheZip() throws Exception {
    virtually(() -> {
      Task<Integer> operand = createTask(Steps::hang);
      EventLoop.current().callLater(ofSeconds(1), operand::cancel);

      assertThrows(CancelledError.class, () -> zip(operand, slowCleanUp("other"), Integer::sum));
      trace.assertIs("other");
    });
  }

  @Test
  void repeatedCancelsOfTheCallerDoNotCutOffTheOperandsCleanUp() throws Exception {
    virtually(() -> {
      Task<Integer> caller = started(() -> zip(slowCleanUp("a"), slowCleanUp("b"), Integer::sum));
      caller.cancel();
      turns();

      cancelAndAwait(caller);

      trace.assertIs("a", "b");
    });
  }

  @Test
  void raceReturnsTheFirstValueAfterTheLosersCleanUp() throws Exception {
    virtually(() -> {
      Task<Integer> loser = createTask(slowCleanUp("task"));

      assertEquals(1, race(loser, slowCleanUp("coroutine"), valueAfter(1, 1)));

      trace.assertIs("task", "coroutine");
      assertTrue(loser.isCancelled());
    });
  }

  @Test
  void aFailureCanWinARace() throws Exception {
    virtually(() ->
        assertThrowsSame(failure, () -> race(valueAfter(2, 2), failureAfter(1, failure))));
  }

  @Test
  void amongFuturesThatAreDoneTheFirstArgumentWinsAndNoCoroutineStarts() throws Exception {
    virtually(() -> {
      Task<Integer> earlier = started(() -> 1);
      Task<Integer> later = started(() -> 2);

      assertEquals(2, race(() -> hangThenTrace("started"), later, earlier));
    });

    trace.assertIs();
  }

  @Test
  void aLosersFailureIsReported() throws Exception {
    virtually(() -> assertEquals(1, race(valueAfter(1, 1), failingCleanUp(failure))));

    assertReportedOnce(failure);
  }

  @Test
  void aShieldedLoserRunsOn() throws Exception {
    virtually(() -> {
      Task<Integer> slow = createTask(valueAfter(5, 5));

      assertEquals(1, race(shield(slow), valueAfter(1, 1)));
      assertClockAt(1);
      assertEquals(5, await(slow));
    });
  }

  @Test
  void aLoserCannotMistakeTheCancelForItsOwnTimeout() throws Exception {
    Coroutine<Integer> retrying = () -> {
      try {
        return withTimeout(ofSeconds(2), slowCleanUp("first attempt"));
      } catch (TimeoutException e) {
        return await(valueAfter(60, RESULT));
      }
    };

    virtually(() -> {
      assertEquals(1, race(valueAfter(2, 1), retrying));
      assertClockAt(3);
    });
  }

  @Test
  void bothWorkInACleanUp() throws Exception {
    virtually(() -> cancelAndAwait(started(() -> {
      try {
        return hang();
      } finally {
        trace.add(zip(valueAfter(1, "z"), valueAfter(2, "ip"), String::concat));
        trace.add(race(valueAfter(1, "race"), valueAfter(2, "loser")));
      }
    })));

    trace.assertIs("zip", "race");
  }
}
