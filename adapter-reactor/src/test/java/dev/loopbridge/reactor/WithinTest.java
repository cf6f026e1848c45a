package dev.loopbridge.reactor;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.currentTask;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.raiseLater;
import static dev.loopbridge.reactor.ReactorBridge.awaitList;
import static dev.loopbridge.reactor.ReactorBridge.context;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.OnEach;
import dev.loopbridge.contract.Probe;
import dev.loopbridge.contract.Source;
import dev.loopbridge.contract.Steps;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;
import reactor.util.context.Context;
import reactor.util.retry.Retry;

/** Operators around a block. The shared tests also run on {@code within} as a builder. */
class WithinTest extends BridgeFixture {
  WithinTest() {
    super(new ReactorForms());
  }

  @Test
  void returnsWhatTheOperatorMakesOfTheResult() {
    inSubscription(() -> {
      assertEquals(2, within(m -> m.map(i -> i + 1), () -> Integer.valueOf(1)));
      assertEquals(0, within(m -> m.onErrorReturn(0), () -> raise(failure)));
      assertEquals("default", within(m -> m.defaultIfEmpty("default"), () -> (String) null));
      assertNull(within(Mono::ignoreElement, () -> RESULT));
    });
  }

  @Test
  void anOperatorThatNeverSubscribesNeverRunsTheBody() {
    inSubscription(() -> assertEquals(1, within(m -> Mono.just(1), () -> traceLater("ran"))));

    assertFinalTrace();
  }

  @Test
  void theBodyRunsOnTheCallersLoopFromWhicheverThreadTheOperatorSubscribes() {
    inSubscription(() -> {
      EventLoop callers = EventLoop.current();
      assertSame(callers, within(m -> m, EventLoop::current));
      assertSame(callers, within(m -> m.subscribeOn(Schedulers.single()), EventLoop::current));
    });
  }

  @Test
  void theBodyHasTheOperatorsContextOnTopOfTheCallers() {
    Coroutine<String> read = () -> context().get("a") + " " + context().getOrDefault("b", "-");
    Mono<String> both =
        mono(() -> within(m -> m.contextWrite(Context.of("b", "2")), read) + ", " + read.await());

    assertEquals("1 2, 1 -", both.contextWrite(Context.of("a", "1")).block());
  }

  @Test
  void anOnErrorContinueInTheOperatorHidesNothingFromTheBody() {
    Coroutine<ArithmeticException> body = () ->
        assertThrows(ArithmeticException.class, () -> awaitList(Flux.just(0, 1).map(i -> 1 / i)));

    inSubscription(() -> within(m -> m.onErrorContinue((e, item) -> trace.add("skipped")), body));

    assertFinalTrace();
  }

  @Test
  void returnsOnlyAfterTheBodysWorkAndThenTheCommit() {
    inSubscription(() -> {
      within(this::transactional, () -> {
        createTask(() -> traceLater("write"));
        return RESULT;
      });
      trace.assertIs("begin", "write", "commit");
    });
  }

  @Test
  void theFailureOfAnUnawaitedTaskRollsBackAndCanBeCaught() {
    Coroutine<Integer> body = () -> {
      createTask(() -> raiseLater(failure));
      return RESULT;
    };

    inSubscription(() -> assertThrowsSame(failure, () -> within(this::transactional, body)));

    assertFinalTrace("begin", "rollback");
  }

  @Test
  void aFailedCommitIsThrownAndTheResultDiscarded() {
    Function<Mono<Integer>, Mono<Integer>> failingCommit =
        m -> Mono.fromDirect(m.concatWith(Mono.error(failure)));

    inSubscription(() -> assertThrowsSame(failure, () -> within(failingCommit, () -> RESULT)));

    ledger.discarded.assertIs(RESULT);
  }

  @Test
  void theBodyOwnsNoneOfTheCallersWork() {
    inSubscription(() -> {
      Task<Integer> callers = createTask(Steps::hang);
      assertThrowsSame(failure, () -> within(m -> m, () -> raiseLater(failure)));
      assertTrue(callers.cancel());
    });
  }

  @Test
  void aTimeoutAroundItReachesTheOperatorOnlyAfterTheCleanUp() {
    Coroutine<Integer> transaction =
        () -> within(this::transactional, () -> hangThenTrace("write"));

    inSubscription(() -> {
      assertThrows(TimeoutException.class, () -> withTimeout(ofHours(1), transaction));
      trace.assertIs("begin", "write", "cancel");
    });
  }

  @OnEach
  void aSubscribersCancelReachesTheSourcesAtOnceAndTheOperatorAfterTheCleanUp(AwaitForm form) {
    Gate busyLoop = new Gate();
    Source query = Source.manual().inCancel(() -> trace.add("query cancelled"));
    Coroutine<Integer> body = () -> {
      try {
        EventLoop.current().callSoon(busyLoop::block);
        return form.await(query).get(0);
      } finally {
        traceLater("write");
      }
    };
    Probe probe = launch(() -> within(this::transactional, body));
    busyLoop.blockUntilReached();

    probe.cancel();
    trace.add("cancel returned");
    busyLoop.open();

    assertFinalTrace("begin", "query cancelled", "cancel returned", "write", "cancel");
  }

  @Test
  void nestedOperatorsLearnOfACancelFromTheInsideOut() {
    Coroutine<Integer> inner = () ->
        within(m -> m.doOnCancel(() -> trace.add("inner")), () -> hangThenTrace("cleaned up"));

    cancelOnceSuspended(() -> within(m -> m.doOnCancel(() -> trace.add("outer")), inner));

    assertFinalTrace("cleaned up", "inner", "outer");
  }

  @Test
  void aBodyThatAnswersTheCallersCancelWithAResultIsNotCommitted() {
    Coroutine<Integer> stubborn = () -> {
      assertThrows(CancelledError.class, Steps::hang);
      return RESULT;
    };

    cancelOnceSuspended(() -> within(this::transactional, stubborn));

    assertFinalTrace("begin", "cancel");
    ledger.discarded.assertIs(RESULT);
  }

  @Test
  void aBodyThatReturnsUnawareOfTheSubscribersCancelIsNotCommitted() {
    Gate busyBody = new Gate();
    Coroutine<Integer> body = () -> {
      busyBody.block();
      return RESULT;
    };
    Probe probe = launch(() -> within(this::transactional, body));
    busyBody.blockUntilReached();

    probe.cancel();
    busyBody.open();

    assertFinalTrace("begin", "cancel");
    ledger.discarded.assertIs(RESULT);
  }

  @Test
  void aFailureOfTheCleanUpAfterTheCallersCancelIsReportedOnce() {
    Coroutine<Integer> body = () -> {
      assertThrows(CancelledError.class, Steps::hang);
      throw failure;
    };

    cancelOnceSuspended(() -> within(this::transactional, body));

    assertReportedOnce(failure);
    assertFinalTrace("begin", "cancel");
  }

  @Test
  void theCallersCancelIsNeverRetried() {
    cancelOnceSuspended(() -> within(Mono::retry, () -> hangThenTrace("cleaned up")));

    assertFinalTrace("cleaned up");
  }

  @Test
  void aCancelBetweenTwoAttemptsEndsTheRetries() {
    Source backOff = Source.manual();
    Retry whenTold = Retry.from(failures -> failures.concatMap(signal -> backOff));

    cancelOnceSuspended(() -> within(m -> m.retryWhen(whenTold), () -> raise(failure)));

    assertEquals(1, backOff.cancels());
  }

  @Test
  void aPendingCancelIsThrownBeforeTheOperatorBegins() {
    inSubscription(() -> {
      currentTask().cancel();
      assertThrows(CancelledError.class, () -> within(this::transactional, () -> RESULT));
    });

    assertFinalTrace();
  }

  @Test
  void anOperatorsTimeoutIsThrownOnlyAfterTheCleanUp() {
    Source deadline = Source.manual();
    inSubscription(() -> {
      EventLoop.current().callLater(ofHours(1), deadline::emit);
      assertThrows(
          TimeoutException.class,
          () -> within(m -> m.timeout(deadline), () -> hangThenTrace("cleaned up")));
      trace.assertIs("cleaned up");
    });
  }

  @Test
  void anOperatorsFallbackIsReturnedOnlyAfterTheCleanUp() {
    Source deadline = Source.manual();
    inSubscription(() -> {
      EventLoop.current().callLater(ofHours(1), deadline::emit);
      assertEquals(
          0, within(m -> m.timeout(deadline, Mono.just(0)), () -> hangThenTrace("cleaned up")));
      trace.assertIs("cleaned up");
    });
  }

  @Test
  void aNewAttemptStartsOnlyAfterTheCleanUpOfTheLast() {
    AtomicInteger attempts = new AtomicInteger();
    Coroutine<Integer> body = () -> {
      int attempt = attempts.incrementAndGet();
      trace.add("attempt " + attempt);
      return attempt < 3 ? hangThenTrace("cleaned up") : RESULT;
    };
    Mono<Integer> impatient = mono(() -> within(m -> m.timeout(ofSeconds(1)).retry(), body));

    StepVerifier.withVirtualTime(() -> impatient)
        .thenAwait(ofSeconds(2))
        .expectNext(RESULT)
        .expectComplete()
        .verify(Steps.PATIENCE);

    assertFinalTrace("attempt 1", "cleaned up", "attempt 2", "cleaned up", "attempt 3");
  }

  @Test
  void eachAttemptOwnsItsWork() {
    Coroutine<Integer> body = () -> {
      trace.add("attempt");
      createTask(() -> hangThenTrace("child cleaned up"));
      return raiseLater(failure);
    };

    inSubscription(() -> assertThrowsSame(failure, () -> within(m -> m.retry(1), body)));

    assertFinalTrace("attempt", "child cleaned up", "attempt", "child cleaned up");
  }

  @Test
  void anOperatorMaySubscribeTwiceAtOnce() {
    inSubscription(() ->
        assertEquals(2 * RESULT, within(m -> m.zipWith(m, Integer::sum), () -> traceLater("ran"))));

    assertFinalTrace("ran", "ran");
  }

  @Test
  void suspendingInAnOperatorsLambdaIsRefused() {
    Function<Mono<Integer>, Mono<Integer>> suspending = m -> m.doOnNext(i -> sleep(Duration.ZERO));

    inSubscription(
        () -> assertThrows(IllegalStateException.class, () -> within(suspending, () -> RESULT)));
  }

  @Test
  void anOperatorThatReturnsNullIsRefused() {
    inSubscription(
        () -> assertThrows(NullPointerException.class, () -> within(m -> null, () -> RESULT)));
  }

  @Test
  void callingItOutsideACoroutineIsRefused() {
    assertThrows(IllegalStateException.class, () -> within(this::transactional, () -> RESULT));

    assertFinalTrace();
  }

  private void cancelOnceSuspended(Coroutine<Integer> caller) {
    inSubscription(
        () -> assertThrows(TimeoutException.class, () -> waitFor(createTask(caller), ofHours(1))));
  }

  private <T> Mono<T> transactional(Mono<T> work) {
    return Mono.usingWhen(
        step("begin"),
        transaction -> work,
        transaction -> step("commit"),
        (transaction, error) -> step("rollback"),
        transaction -> step("cancel"));
  }

  private Mono<String> step(String name) {
    return Mono.just(name).doOnNext(trace::add);
  }
}
