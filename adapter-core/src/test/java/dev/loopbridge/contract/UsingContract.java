package dev.loopbridge.contract;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.UsingForm;
import java.util.function.Function;
import org.reactivestreams.Publisher;

/** {@code using} releases once, and to the end, whatever happens. */
abstract class UsingContract extends TimedFixture {
  UsingContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach
  void usingReleasesBeforeItReturns(UsingForm using) {
    play(() -> {
      assertEquals(RESULT, using.call().run(Source.of(1), lease -> work("use", 1), this::release));
      note("returned");
    });
    assertFinalTrace("use finished at 1", "released 1 at 3", "returned at 3", "onComplete");
  }

  @OnEach
  void usingReleasesBeforeItThrowsAFailure(UsingForm using) {
    Probe probe =
        play(() -> using.call().run(Source.of(1), lease -> raise(failure), this::release));

    assertFinalTrace("released 1 at 2", "onError");
    assertSame(failure, probe.failure());
  }

  @OnEach
  void aReleaseRunsToItsEndThoughADisposeFollowsAnotherCancel(
      UsingForm using, Canceller canceller) {
    cancelAndThenDispose(
        canceller, () -> using.call().run(Source.of(1), lease -> hang(), this::release));
    assertFinalTrace("released 1 at 3");
  }

  @OnEach
  void anOverdueTaskStillReleases(UsingForm using) {
    disposeAt(
        1, () -> using.call().run(Source.of(1), lease -> hangThen(Steps::hang), this::release));
    assertFinalTrace("released 1 at 13");
  }

  @OnEach
  void aResourceThatArrivesInTheTurnOfACancelIsReleasedUnused(UsingForm using) {
    Source acquire = Source.manual();
    play(() -> {
      Task<Integer> user =
          createTask(() -> using.call().run(acquire, lease -> work("use", 1), this::release));
      turns();
      acquire.emitAndComplete();
      user.cancel();
      assertThrows(CancelledError.class, user::await);
    });

    assertFinalTrace("released 1 at 2", "onComplete");
    ledger.discarded.assertIs();
  }

  @OnEach
  void aCancelEndsTheWaitAtOnceAndAResourceThatComesLateIsReleased(
      UsingForm using, Canceller canceller) {
    Source acquire = answerAfter(5);
    Source release = Source.of(0).inSubscribe(() -> note("released"));

    play(() -> {
      canceller.run(
          () -> using.call().run(acquire, lease -> work("use", 1), lease -> release), failure);
      note("went on");
    });

    assertFinalTrace("went on at 1", "onComplete", "released at 5");
    assertEquals(0, acquire.cancels());
    ledger.discarded.assertIs();
  }

  @OnEach
  void aResourceThatComesAfterTheSubscriptionHasEndedIsReleased(UsingForm using) {
    Source acquire = answerAfter(5);
    Source release = Source.of(0).inSubscribe(() -> note("released"));

    disposeAt(1, () -> using.call().run(acquire, lease -> work("use", 1), lease -> release));

    assertFinalTrace("released at 5");
    assertEquals(0, acquire.cancels());
  }

  @OnEach
  void anAcquireThatFailsAfterTheCancelIsReported(UsingForm using) {
    Source acquire = Source.manual();
    disposeAt(1, () -> {
      EventLoop.current().callLater(ofSeconds(5), () -> acquire.fail(failure));
      using.call().run(acquire, lease -> RESULT, this::release);
    });

    assertReportedOnce(failure);
  }

  @OnEach
  void aStalledAcquireIsCancelledAfterTenSecondsOnlyIfThatLosesNothing(UsingForm using) {
    Source acquire = silent("acquire");
    disposeAt(1, () -> {
      EventLoop.current().callLater(ofHours(1), () -> note("the end"));
      using.call().run(acquire, lease -> RESULT, this::release);
    });

    if (bridge.hasDiscardHook()) {
      assertFinalTrace("acquire cancelled at 11", "the end at 3600");
    } else {
      assertFinalTrace("the end at 3600");
    }
  }

  @OnEach
  void aFailedAcquireReleasesNothing(UsingForm using) {
    Probe probe = play(
        () -> using.call().run(Source.failingAfter(0, failure), lease -> RESULT, this::release));

    assertFinalTrace("onError");
    assertSame(failure, probe.failure());
  }

  @OnEach
  void aFailedReleaseIsThrownOrSuppressedByAnEarlierFailure(UsingForm using) {
    Function<Integer, Publisher<Integer>> broken = lease -> Source.failingAfter(0, otherFailure);
    inSubscription(() -> {
      assertThrowsSame(otherFailure, () -> using.call().run(Source.of(1), lease -> 7, broken));
      assertThrowsSame(
          failure, () -> using.call().run(Source.of(1), lease -> raise(failure), broken));
    });

    assertThat(failure.getSuppressed()).contains(otherFailure);
    assertDiscarded(7);
  }

  @OnEach
  void aReleaseThatFailsDuringADisposeIsReported(UsingForm using) {
    disposeAt(
        1,
        () -> using
            .call()
            .run(Source.of(1), lease -> hang(), lease -> Source.failingAfter(0, failure)));
    assertReportedOnce(failure);
  }

  @OnEach
  void aReleaseThatFailsInALoserOrAChildIsNotLost(UsingForm using, Canceller canceller) {
    Journal<Throwable> thrown = new Journal<>();
    Coroutine<Integer> block = () -> using
        .call()
        .run(Source.of(1), lease -> hang(), lease -> Source.failingAfter(0, otherFailure));
    inSubscription(() -> {
      EventLoop.current().setExceptionHandler(thrown::add);
      canceller.run(block, failure).forEach(thrown::add);
    });
    assertThat(thrown.entries()).containsOnlyOnce(otherFailure);
  }

  /** Takes two seconds, and is noted only if nothing has cancelled it by then. */
  private Publisher<Integer> release(Integer lease) {
    Source source = Source.manual();
    return source.inSubscribe(() -> EventLoop.current().callLater(ofSeconds(2), () -> {
      note((source.cancels() == 0 ? "released " : "leaked ") + lease);
      source.complete();
    }));
  }
}
