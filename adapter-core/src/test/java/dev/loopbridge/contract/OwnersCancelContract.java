package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.generate;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.raise;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.LoopTime;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.FutureForm;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** An owner's cancel is thrown at once and once, and a task that ignores it is stopped. */
abstract class OwnersCancelContract extends TimedFixture {
  private static final String OVERDUE = "still running ten seconds after";

  OwnersCancelContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach
  void aDisposeIsThrownAtOnceInTheCleanUpOfAnotherCancel(Canceller canceller) {
    cancelAndThenDispose(canceller, () -> hangThen(() -> work("clean-up", 4)));
    assertFinalTrace("clean-up cancelled at 2");
  }

  @Test
  void aDisposeIsThrownAtOnceInATaskThatSwallowedAnEarlierCancel() {
    disposeAt(2, () -> {
      Task<Void> stubborn = createTask(() -> {
        assertThrows(CancelledError.class, Steps::hang);
        work("next job", 60);
      });
      sleep(ofSeconds(1));
      stubborn.cancel();
    });
    assertFinalTrace("next job cancelled at 2");
  }

  @Test
  void aDisposeIsThrownOnlyOnceHoweverManyBlocksItUnwinds() {
    disposeAt(1, () -> {
      try {
        scope(() -> withTimeout(
            ofHours(1),
            () -> runTaskGroup(group -> {
              group.createTask(() -> race(() -> hangThen(() -> work("operand", 1)), Steps::hang));
              hangThen(() -> work("group", 2));
            })));
      } finally {
        work("body", 1);
      }
    });
    assertFinalTrace("operand finished at 2", "group finished at 3", "body finished at 4");
  }

  @OnEach
  void workThatAFinallyBlockStartsIsSpared(FutureForm form) {
    disposeAt(
        1,
        () -> hangThen(() -> {
          Future<?> answer = form.start(answerAfter(2));
          await(createTask(() -> work("task", 1)));
          await(answer);
          note("answered");
        }));
    assertFinalTrace("task finished at 2", "answered at 3");
  }

  @Test
  void workThatACleanUpLeavesBehindIsCancelledWhenItEnds() {
    disposeAt(
        1,
        () -> hangThen(() -> {
          createTask(() -> work("leftover", 60));
          sleep(ofSeconds(1));
        }));
    assertFinalTrace("leftover cancelled at 2");
  }

  @Test
  void aTaskThatRunsOnForTenSecondsIsLoggedWithItsStackAndCancelledAgain() {
    disposeAt(1, () -> await(createTask("stubborn", () -> hangThen(() -> work("clean-up", 60)))));

    assertFinalTrace("clean-up cancelled at 11");
    assertThat(warnings.messagesWith(OVERDUE))
        .singleElement()
        .asString()
        .contains("\"stubborn\"", "TimedFixture.work(");
  }

  @Test
  void aCleanUpOfNineSecondsIsNeitherLoggedNorCut() {
    disposeAt(1, () -> hangThen(() -> work("clean-up", 9)));

    assertFinalTrace("clean-up finished at 10");
    assertThat(warnings.messagesWith(OVERDUE)).isEmpty();
  }

  @OnEach
  void anOverdueTaskSubscribesToNothingAndItsRetriesDoNotSpin(AwaitForm form) {
    Source source = Source.of(1);
    disposeAt(1, () -> {
      assertThrows(CancelledError.class, Steps::hang);
      assertThrows(CancelledError.class, Steps::hang);
      LoopTime before = EventLoop.current().time();
      for (int retry = 0; retry < 10; retry++) {
        assertThrows(CancelledError.class, () -> form.await(source));
      }
      assertThat(EventLoop.current().time().since(before)).isGreaterThan(ofMillis(500));
      trace.add("gave up");
    });

    assertFinalTrace("gave up");
    assertEquals(0, source.subscriptions());
  }

  @Test
  void anOverdueTaskStartsNoWork() {
    disposeAt(1, () -> {
      assertThrows(CancelledError.class, Steps::hang);
      assertThrows(CancelledError.class, Steps::hang);
      Coroutine<Integer> job = () -> traceLater("worked");
      assertThrows(CancelledError.class, () -> await(createTask(job)));
      assertThrows(CancelledError.class, () -> scope(job));
      assertThrows(CancelledError.class, () -> race(job, job));
      assertThrows(CancelledError.class, () -> runTaskGroup(group -> group.createTask(job)));
      assertThrows(CancelledError.class, () -> toThread(() -> traceLater("worked")));
      assertThrows(CancelledError.class, () -> await(shield(job)));
      assertThrows(
          CancelledError.class, () -> generate(out -> out.emit(job.await())).hasNext());
      trace.add("gave up");
    });
    assertFinalTrace("gave up");
  }

  @Test
  void aRetryLoopAroundAJobWhoseFinallyThrowsIsLoggedAndStopsWriting() {
    AtomicInteger writes = new AtomicInteger();
    AwaitForm form = first(AwaitForm.class);
    disposeAt(1, () -> {
      for (int attempt = 0; attempt < 100; attempt++) {
        try {
          try {
            form.await(answerAfter(2).inRequest(writes::incrementAndGet));
          } finally {
            raise(failure);
          }
        } catch (Exception retried) {
          assertSame(failure, retried);
        }
      }
      trace.add("gave up");
    });

    assertFinalTrace("gave up");
    assertThat(writes).hasValueBetween(6, 7); // One before the dispose, and ten seconds of them.
    assertThat(warnings.messagesWith(OVERDUE)).hasSize(1);
  }

  @Test
  void aCancelledLoopThatOnlyEverWaitsForTheCleanUpOfItsRacesIsStopped() {
    disposeAt(1, () -> {
      assertThrows(CancelledError.class, Steps::hang);
      assertThrows(CancelledError.class, () -> {
        for (int lap = 0; lap < 100; lap++) {
          race(() -> hangThen(() -> uncancellable(() -> sleep(ofSeconds(3)))), () -> RESULT);
        }
      });
      note("stopped");
    });
    assertFinalTrace("stopped at 13");
  }

  @Test
  void aCancelledLoopThatOnlyEverWaitsForTheCleanUpOfItsGeneratorsIsStopped() {
    disposeAt(1, () -> {
      assertThrows(CancelledError.class, Steps::hang);
      assertThrows(CancelledError.class, () -> {
        for (int lap = 0; lap < 100; lap++) {
          try (AsyncIterator<Integer> items = slowToClose(3)) {
            assertEquals(1, items.next());
          }
        }
      });
      note("stopped");
    });
    assertFinalTrace("stopped at 13");
  }

  @Test
  void waitingForTheProtectedCleanUpOfEarlierWorkIsNotHeldAgainstATask() {
    disposeAt(1, () -> {
      try (AsyncIterator<Integer> items = slowToClose(45)) {
        assertEquals(1, items.next());
        runTaskGroup(group -> {
          group.createTask(() -> hangThen(() -> uncancellable(() -> work("child", 25))));
          hangThen(() -> await(createTask(() -> work("helper", 1))));
        });
      } finally {
        work("body", 1);
      }
    });

    assertFinalTrace("helper finished at 2", "child finished at 26", "body finished at 47");
    assertThat(warnings.messagesWith(OVERDUE)).isEmpty();
  }

  private static AsyncIterator<Integer> slowToClose(int seconds) {
    return generate(out -> {
      try {
        out.emit(1);
      } finally {
        uncancellable(() -> sleep(ofSeconds(seconds)));
      }
    });
  }
}
