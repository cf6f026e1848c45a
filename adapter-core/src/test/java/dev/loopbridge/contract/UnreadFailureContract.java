package dev.loopbridge.contract;

import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.dumpTasks;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeoutOrEmpty;
import static dev.loopbridge.contract.Steps.assertCollected;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.raiseLater;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.FutureForm;
import dev.loopbridge.contract.Form.StreamBuilder;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.junit.jupiter.api.Test;

/** A failure that nobody reads comes to light, even if its owner never ends. */
abstract class UnreadFailureContract extends TimedFixture {
  private static final String UNREAD = "Nobody has read the failure of";

  UnreadFailureContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach
  void aFailureShowsInTheDumpUntilItIsRead(FutureForm form) {
    inSubscription(() -> {
      Future<?> failed = form.start(Source.failingAfter(0, failure));
      assertThat(dumpTasks()).contains(UNREAD, failure.toString());
      assertThrowsSame(failure, failed::await);
      assertThat(dumpTasks()).doesNotContain(UNREAD);
    });
  }

  @Test
  void anUnreadFailureIsLoggedOnceAfterTenSeconds() {
    inSubscription(() -> {
      Task<Integer> failed = createTask("forgotten", () -> raise(failure));
      sleep(ofSeconds(9));
      assertThat(warnings.messagesWith(UNREAD)).isEmpty();
      sleep(ofSeconds(2));
      assertThat(warnings.messagesWith(UNREAD)).singleElement().asString().contains("forgotten");
      sleep(ofHours(1));
      assertThat(warnings.messagesWith(UNREAD)).hasSize(1);
      assertThrowsSame(failure, failed::await);
    });
    warnings.blockUntilLogged(failure);
  }

  @Test
  void aFailureThatIsReadWithinTenSecondsIsNotLogged() {
    inSubscription(() -> {
      Task<Integer> failed = createTask(() -> raise(failure));
      sleep(ofSeconds(9));
      assertThrowsSame(failure, failed::await);
      sleep(ofHours(1));
    });
    assertThat(warnings.messagesWith(UNREAD)).isEmpty();
  }

  @Test
  void aCollectedFailureWaitsForTheEndOfItsScope() {
    Probe probe = play(() -> {
      forgetAndCollect(failure);
      work("body", 1);
    });

    assertFinalTrace("body finished at 1", "onError");
    assertSame(failure, probe.failure());
  }

  @Test
  void aCollectionInsideATimeoutLeavesItsFallback() {
    play(() -> {
      Optional<Integer> found = withTimeoutOrEmpty(ofSeconds(1), () -> {
        forgetAndCollect(failure);
        return hang();
      });
      note("found " + found.orElse(0));
    });

    assertFinalTrace("found 0 at 1", "onComplete");
    assertReportedOnce(failure);
  }

  @Test
  void aBlockKeepsItsOldestCollectedFailureThoughANewerOneIsCollectedFirst() {
    Probe probe = play(() -> {
      Queue<Future<?>> older = new ArrayDeque<>(List.of(createTask(() -> raise(failure))));
      forgetAndCollect(otherFailure);
      reported.assertIs();
      assertTrue(older.remove().isDone());
      forgetAndCollect(failure);
      reported.assertIs(otherFailure);
    });

    assertSame(failure, probe.failure());
    assertReportedOnce(otherFailure);
  }

  @Test
  void aFailureAfterATimeoutFailsTheScopeThoughAnAbandonedOneWasKeptBefore() {
    Probe probe = play(() -> {
      Task<?> waiting = createTask(() -> withTimeoutOrEmpty(ofSeconds(1), () -> {
        forgetAndCollect(otherFailure);
        return hang();
      }));
      turns();
      forgetAndCollect(failure);
      waiting.await();
    });

    assertSame(failure, probe.failure());
    assertReportedOnce(otherFailure);
  }

  @Test
  void aScopeOnALoopThatNeverClosesReportsTheCollectedFailureThatItDoesNotThrow() {
    EventLoop.create()
        .createTask(() -> assertThrowsSame(
            failure,
            () -> scope(() -> {
              forgetAndCollect(otherFailure);
              return raise(failure);
            })));

    assertReportedOnce(otherFailure);
  }

  @OnEach
  void aFailedHeartbeatEndsAnEndlessStreamWithItsFailure(StreamBuilder builder) {
    Probe probe = subscribe(builder.of(out -> {
      createDaemonTask(() -> raiseLater(failure));
      while (true) {
        out.emit(1);
        sleep(Duration.ZERO);
      }
    }));
    assertSame(failure, probe.failure());
  }

  @Test
  void aFailedDaemonFailsItsScopeAtOnce() {
    play(() -> assertThrowsSame(
        failure,
        () -> scope(() -> {
          createDaemonTask(() -> failAfter(1, failure));
          work("body", 60);
        })));
    assertFinalTrace("body cancelled at 1", "onComplete");
  }

  @Test
  void theFailureOfADaemonThatATaskAwaitsIsLeftToThatTask() {
    play(() -> {
      assertThrowsSame(failure, createDaemonTask(() -> failAfter(1, failure))::await);
      work("body", 1);
    });
    assertFinalTrace("body finished at 2", "onComplete");
  }

  /** Returns once a task has failed with {@code error}, and its loop knows that it was collected. */
  private void forgetAndCollect(Exception error) {
    Reference<?> failed = new WeakReference<>(createTask(() -> raise(error)));
    turns();
    assertCollected(failed);
    for (int round = 0; round < 2; round++) { // The cleaner takes those of one round in any order.
      Journal<Throwable> witness = new Journal<>();
      EventLoop elsewhere = EventLoop.create();
      elsewhere.setExceptionHandler(witness::add);
      elsewhere.createFuture().fail(error);
      eventually(
          () -> {
            System.gc();
            return !witness.entries().isEmpty();
          },
          () -> "The cleaner did not run.");
    }
    turns();
  }
}
