package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.asCompleted;
import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.waitUntil;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.ReturnWhen.ALL_COMPLETED;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.LoopTime;
import dev.loopbridge.Task;
import dev.loopbridge.TimeSource;
import dev.loopbridge.contract.Steps;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeTest extends CoreFixture {
  private static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();

  @Test
  void loopTimesAddSubtractAndCompare() {
    LoopTime now = newLoop().time();
    LoopTime later = now.plus(ofSeconds(5));

    assertEquals(ofSeconds(5), later.since(now));
    assertEquals(ofSeconds(-5), now.since(later));
    assertThat(later).isGreaterThan(now).isNotEqualTo(now);
    assertThat(later.plus(ofSeconds(-5))).isEqualTo(now).hasSameHashCodeAs(now);
  }

  @Test
  void loopTimesSaturateInsteadOfWrapping() {
    LoopTime now = newLoop().time();
    LoopTime last = now.plus(FOREVER);
    LoopTime first = now.plus(FOREVER.negated()).plus(FOREVER.negated());

    assertEquals(last, last.plus(ofDays(1)));
    assertEquals(first, first.plus(ofDays(-1)));
    assertThat(now).isStrictlyBetween(first, last);
    assertThat(last.since(first)).isGreaterThan(ofDays(500 * 365));
  }

  @ParameterizedTest
  @ValueSource(ints = {1_000, 2_501, 4_500})
  void amongManyTimersEachFiresOnTimeAfterTheEarliestAreCancelled(int cancelled) throws Exception {
    List<Long> fired = new ArrayList<>();

    run(TimeSource.virtual(), () -> {
      EventLoop loop = EventLoop.current();
      LoopTime start = loop.time();
      Runnable record = () -> fired.add(loop.time().since(start).toSeconds());
      var timers = LongStream.rangeClosed(1, 5_000)
          .mapToObj(second -> loop.callLater(ofSeconds(second), record))
          .toList();
      timers.subList(0, cancelled).forEach(timer -> timer.cancel());
      sleep(ofDays(1));
    });

    assertEquals(LongStream.rangeClosed(cancelled + 1, 5_000).boxed().toList(), fired);
  }

  @Test
  void aRealSleepIsNeverShort() throws Exception {
    run(() -> {
      LoopTime before = EventLoop.current().time();
      long nanosBefore = System.nanoTime();

      sleep(ofMillis(5));

      assertThat(ofNanos(System.nanoTime() - nanosBefore)).isGreaterThanOrEqualTo(ofMillis(5));
      assertThat(EventLoop.current().time().since(before)).isGreaterThanOrEqualTo(ofMillis(5));
    });
  }

  @Test
  void aHugeDurationNeverExpiresAndHoldsUpNoOtherTimer() throws Exception {
    run(() -> {
      EventLoop.current().callLater(FOREVER, () -> trace.add("rang"));
      List<Task<?>> waiting = List.of(
          createTask(() -> sleep(FOREVER)),
          createTask(() -> withTimeout(FOREVER, Steps::hang)),
          createTask(() -> waitFor(Steps::hang, FOREVER)),
          createTask(() -> waitUntil(ALL_COMPLETED, List.of(createTask(Steps::hang)), FOREVER)),
          createTask(
              () -> asCompleted(List.of(createTask(Steps::hang)), FOREVER).hasNext()));

      sleep(ofMillis(5));
      turns();

      assertThat(waiting).noneMatch(Future::isDone);
    });

    trace.assertIs();
  }

  @Test
  void aNegativeSleepYieldsOneTurn() throws Exception {
    virtually(() -> {
      EventLoop loop = EventLoop.current();
      loop.callSoon(() -> {
        trace.add("first turn");
        loop.callSoon(() -> trace.add("second turn"));
      });

      sleep(FOREVER.negated());

      trace.assertIs("first turn");
      assertClockAt(0);
    });
  }

  @Test
  void aNegativeDelayDoesNotOvertakeAZeroOne() throws Exception {
    virtually(() -> {
      EventLoop.current().callLater(Duration.ZERO, () -> trace.add("zero"));
      EventLoop.current().callLater(FOREVER.negated(), () -> trace.add("negative"));
      turns();

      trace.assertIs("zero", "negative");
    });
  }

  @Test
  void aNegativeLimitIsZero() throws Exception {
    Duration negative = FOREVER.negated();

    virtually(() -> {
      assertThatThrownBy(() -> waitFor(() -> hangThenTrace("waitFor"), negative))
          .isInstanceOf(TimeoutException.class)
          .hasMessage("Timed out after 0 ms.");
      assertThrows(
          TimeoutException.class, () -> withTimeout(negative, () -> hangThenTrace("withTimeout")));
      List<Task<Integer>> tasks = List.of(createTask(Steps::hang));
      assertEquals(tasks, waitUntil(ALL_COMPLETED, tasks, negative).pending());
      assertThrows(TimeoutException.class, asCompleted(tasks, negative).next()::await);

      trace.assertIs("withTimeout");
      assertClockAt(0);
    });
  }

  @Test
  void aNullLimitIsNone() throws Exception {
    virtually(() -> assertEquals(1, waitFor(valueAfter(1_000_000, 1), null)));
  }

  @Test
  void aTimeLongPastIsDueAtOnce() {
    EventLoop loop = newLoop();

    loop.callAt(loop.time().plus(FOREVER.negated()), () -> trace.add("rang"));

    trace.assertBecomes("rang");
  }

  @Test
  void eachVirtualLoopHasAClockOfItsOwn() throws Exception {
    TimeSource virtual = TimeSource.virtual();
    EventLoop moved = closeAfterTest(EventLoop.create(virtual));
    EventLoop still = closeAfterTest(EventLoop.create(virtual));
    LoopTime movedBefore = moved.time();
    LoopTime stillBefore = still.time();

    moved.runUntilComplete(valueAfter(3_600, RESULT));

    assertEquals(ofHours(1), moved.time().since(movedBefore));
    assertEquals(stillBefore, still.time());
  }

  @Test
  void virtualTimeStandsStillDuringToThread() throws Exception {
    virtually(() -> {
      EventLoop loop = EventLoop.current();

      withTimeout(
          ofSeconds(1),
          () -> toThread(() -> {
            drain(loop);
            return RESULT;
          }));

      assertClockAt(0);
    });
  }

  @Test
  void virtualTimeDoesNotWaitForOtherThreads() throws Exception {
    virtually(() -> {
      CompletableFuture<Integer> elsewhere = new CompletableFuture<>();

      assertThrows(TimeoutException.class, () -> waitFor(() -> await(elsewhere), ofHours(1)));

      assertClockAt(3_600);
    });
  }

  @Test
  void aTimeoutThatWasNotNeededLeavesNoTimerForTheClockToJumpTo() throws Exception {
    EventLoop loop = closeAfterTest(EventLoop.create(TimeSource.virtual()));
    LoopTime before = loop.time();

    Thread last = loop.runUntilComplete(() -> {
      waitFor(valueAfter(1, 1), ofHours(1));
      waitUntil(ALL_COMPLETED, List.of(createTask(valueAfter(1, 1))), ofHours(1));
      asCompleted(List.of(valueAfter(1, 1)), ofHours(1)).next();
      cancelAndAwait(started(valueAfter(3_600, 1)));
      return Thread.currentThread();
    });
    last.join(); // It ends once the loop has nothing left to do, and nothing to jump to.

    assertEquals(ofSeconds(3), loop.time().since(before));
  }
}
