package dev.loopbridge.programs;

import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.generate;
import static dev.loopbridge.Async.mapOrdered;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Promise;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Probe;
import dev.loopbridge.contract.Source;
import dev.loopbridge.contract.Steps;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** Combinations that the random programs reach too seldom for their short run to guard. */
abstract class FoundCases extends BridgeFixture {
  private final Dialect dialect;

  FoundCases(Bridge bridge, Dialect dialect) {
    super(bridge);
    this.dialect = dialect;
  }

  @Test
  void usingReleasesWhatABuilderReturnsAfterItsCancel() {
    Coroutine<Integer> acquire = () -> {
      uncancellable(() -> sleep(ofSeconds(2)));
      return RESULT;
    };
    inSubscription(() -> assertThrows(
        TimeoutException.class,
        () -> withTimeout(
            ofSeconds(1),
            () -> dialect.usingBuilder(acquire, resource -> traceLater("used"), resource -> {
              trace.add("released " + resource);
              return Source.of(0);
            }))));
    assertFinalTrace("released 42");
    assertEquals(List.of(), ledger.discarded.entries());
  }

  @Test
  void aDaemonsUncancellableCleanUpKeepsWorkThatOutlivesItsCreator() {
    Coroutine<Task<Integer>> startFlush = () -> createTask(() -> traceLater("flushed"));
    inSubscription(() -> {
      createDaemonTask(() -> {
        try {
          hang();
        } finally {
          uncancellable(() -> createTask(startFlush).await().await());
        }
      });
      turns();
    });
    assertFinalTrace("flushed");
  }

  @Test
  void aTaskStartedWhileATimeoutIsDueIsAbandoned() {
    inSubscription(() -> assertThrows(
        TimeoutException.class,
        () -> withTimeout(ofSeconds(1), () -> {
          uncancellable(() -> sleep(ofSeconds(2)));
          createTask(() -> {
            sleep(ofHours(1));
            trace.add("held up the subscription");
          });
          hang();
        })));
    assertFinalTrace();
  }

  @Test
  void aGeneratorThatFailsAsItsReaderIsDisposedIsReportedOnce() {
    Probe probe = launch(() -> {
      try (AsyncIterator<Integer> items = failingWhenCancelled()) {
        assertFalse(items.hasNext());
      }
    });
    trace.blockUntil("producing");
    probe.cancel();
    assertReportedOnce(failure);
  }

  @Test
  void aGeneratorsFailureReachesOnlyOneReadAfterACancelledOne() {
    inSubscription(() -> {
      try (AsyncIterator<Integer> items = generate(out -> {
        sleep(ofSeconds(2));
        throw failure;
      })) {
        assertThrows(TimeoutException.class, () -> withTimeout(ofSeconds(1), items::hasNext));
        sleep(ofSeconds(2));
        Steps.assertThrowsSame(failure, items::hasNext);
        assertFalse(items.hasNext());
      }
    });
  }

  @Test
  void aFailureThatHasFailedTheOwnerIsNotThrownAgainByClose() {
    Coroutine.OfVoid loser = () -> {
      try (AsyncIterator<Integer> results = mapOrdered(List.of(1), 1, item -> {
        throw failure;
      })) {
        hang();
        trace.add("read " + results.next());
      }
    };
    Coroutine.OfVoid winner = () -> sleep(ofSeconds(1));

    inSubscription(() -> Steps.assertThrowsSame(
        failure,
        () -> scope(() -> {
          createTask(() -> race(loser.asCoroutine(), winner.asCoroutine()));
        })));

    assertFinalTrace();
  }

  @Test
  void aFailureThatHasFailedTheOwnerIsNotReportedWhenATaskThrowsItAgain() {
    Coroutine.OfVoid readsLate = () -> {
      Task<?> failed = createTask(() -> Steps.raise(failure));
      uncancellable(() -> sleep(ofSeconds(1)));
      failed.await();
    };
    Coroutine.OfVoid group = () -> runTaskGroup(children -> children.createTask(readsLate));

    inSubscription(() -> Steps.assertThrowsSame(
        failure,
        () -> scope(() -> {
          createTask(group);
        })));

    assertFinalTrace();
  }

  @Test
  void aTimeoutThatWasNeverThrownDoesNotCutTheCleanUpAfterItsBlock() {
    inSubscription(() -> cancelledThenCleaningUp(() -> withTimeout(ofSeconds(2), () -> {
      try {
        hang();
      } finally {
        uncancellable(() -> sleep(ofSeconds(5)));
      }
    })));

    assertFinalTrace("cleaned up");
  }

  @Test
  void aTimeoutThatAWonRaceSurvivesDoesNotCutTheCleanUpAfterItsBlock() {
    inSubscription(() -> cancelledThenCleaningUp(() -> {
      try {
        hang();
      } finally {
        // The race is won in the turn before the timer's, and resumes its caller just after it.
        Promise<Integer> winner = EventLoop.current().createFuture();
        EventLoop.current().callLater(ofSeconds(1), () -> winner.complete(RESULT));
        assertEquals(RESULT, withTimeout(ofSeconds(1), () -> race(List.of(winner))));
      }
    }));

    assertFinalTrace("cleaned up");
  }

  private void cancelledThenCleaningUp(Coroutine.OfVoid block) {
    assertThrows(
        TimeoutException.class,
        () -> withTimeout(ofSeconds(1), () -> {
          try {
            block.await();
          } finally {
            traceLater("cleaned up");
          }
        }));
  }

  private AsyncIterator<Integer> failingWhenCancelled() {
    return generate(out -> {
      try {
        traceOnceSuspended("producing");
        hang();
      } finally {
        Steps.raise(failure);
      }
    });
  }
}
