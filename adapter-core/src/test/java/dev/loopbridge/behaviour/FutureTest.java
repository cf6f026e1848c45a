package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.asCompleted;
import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.currentTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.waitUntil;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.ReturnWhen.ALL_COMPLETED;
import static dev.loopbridge.contract.Steps.assertCollected;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.failureOf;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Outcome;
import dev.loopbridge.Promise;
import dev.loopbridge.Task;
import dev.loopbridge.TimeSource;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.contract.Steps;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class FutureTest extends CoreFixture {
  @Test
  void aPromiseIsSettledOnce() throws Exception {
    Promise<String> promise = newLoop().createFuture();

    assertTrue(promise.complete(null));

    assertFalse(promise.complete("again"));
    assertFalse(promise.fail(failure));
    assertFalse(promise.cancel());
    assertNull(promise.result());
    assertEquals(new Outcome.Success<>(null), promise.outcome());
  }

  @Test
  void everyReaderGetsTheOriginalFailureUntouched() throws Exception {
    virtually(() -> {
      Task<Integer> task = createTask(failureAfter(1, failure));

      assertThrowsSame(failure, task::await);
      assertThrowsSame(failure, task::result);
      assertThrowsSame(failure, () -> waitFor(task, ofSeconds(1)));
      assertThrowsSame(failure, () -> await(shield(task)));
      assertThrowsSame(failure, () -> await(gather(task)));
      assertEquals(new Outcome.Failure<>(failure), task.outcome());
      assertThat(failure).hasNoSuppressedExceptions();
    });
  }

  @Test
  void anErrorIsAFailureLikeAnyOther() {
    LinkageError error = new LinkageError();

    assertThrowsSame(
        error,
        () -> run(() -> await(createTask(() -> {
          throw error;
        }))));
  }

  @Test
  void aCancelledFuturesOutcomeIsACancelledError() {
    Promise<Integer> promise = newLoop().createFuture();

    assertTrue(promise.cancel());

    assertTrue(promise.isDone() && promise.isCancelled());
    assertInstanceOf(CancelledError.class, failureOf(promise));
    assertThrows(CancelledError.class, promise::result);
  }

  @Test
  void catchingExceptionDoesNotSwallowACancel() throws Exception {
    virtually(() -> cancelAndAwait(started(() -> {
      try {
        return hang();
      } catch (Exception e) {
        return RESULT;
      }
    })));
  }

  @Test
  void aCancelFromAnotherThreadNeverInterruptsACoroutine() throws Exception {
    EventLoop loop = newLoop();
    Gate running = new Gate();
    Task<Boolean> task = loop.createTask(() -> {
      running.block();
      assertThrows(CancelledError.class, Steps::hang);
      return Thread.interrupted();
    });
    running.blockUntilReached();

    assertTrue(task.cancel());
    running.open();

    assertFalse(loop.runUntilComplete(task));
  }

  @Test
  void aSourcesOwnCancellationExceptionIsAnOrdinaryFailure() throws Exception {
    CancellationException own = new CancellationException();

    virtually(() -> {
      Task<Integer> task = createTask(failureAfter(1, own));

      assertThrowsSame(own, task::await);
      assertFalse(task.isCancelled());
    });
  }

  @Test
  void aTaskHasTheNameThatItWasGivenOrElseOneOfItsOwn() throws Exception {
    virtually(() -> {
      Task<Task<?>> named = createTask("billing", () -> currentTask());
      Task<Integer> first = createTask(() -> 1);
      Task<Integer> second = createTask(() -> 2);

      assertSame(named, await(named));
      assertThat(named).hasToString("Task[billing, succeeded]");
      assertThat(first.name()).matches("Task-\\d+").isNotEqualTo(second.name());
    });
  }

  @Test
  void aTaskResumesOnItsOwnLoopAfterAwaitingAnothers() throws Exception {
    EventLoop other = newLoop();
    Promise<Integer> promise = other.createFuture();

    run(() -> {
      EventLoop own = EventLoop.current();
      own.callSoon(() -> other.callSoon(() -> promise.complete(1)));

      assertEquals(1, await(promise));
      assertSame(own, EventLoop.current());
    });
  }

  @Test
  void waitersOnSeveralLoopsAllGetTheFailureAndNobodyReportsIt() throws Exception {
    EventLoop home = newLoop();
    Promise<Integer> promise = home.createFuture();
    List<Task<Integer>> waiters =
        List.of(startedOn(newLoop(), promise::await), startedOn(newLoop(), promise::await));

    promise.fail(failure);
    home.close();

    waiters.forEach(waiter -> assertThrowsSame(failure, () -> run(() -> await(waiter))));
  }

  @Test
  void aCancelFlowsIntoAnotherLoopAndWaitsForTheCleanUpThere() throws Exception {
    Task<Integer> remote = startedOn(newLoop(), () -> hangThenTrace("cleaned up"));

    run(() -> {
      assertThrows(TimeoutException.class, () -> waitFor(remote, ofMillis(1)));
      trace.assertIs("cleaned up");
    });
  }

  @Test
  void aShieldStopsACancelAtTheBorderBetweenLoops() throws Exception {
    Promise<Integer> remote = newLoop().createFuture();

    run(() -> cancelAndAwait(started(() -> await(shield(remote)))));

    assertTrue(remote.complete(1));
  }

  @Test
  void combinatorsTakeFuturesOfSeveralLoops() throws Exception {
    EventLoop left = newLoop();
    EventLoop right = newLoop();
    Coroutine<Integer> body = () -> {
      turns();
      return 1;
    };
    Task<Integer> loser = startedOn(right, () -> hangThenTrace("loser"));

    run(() -> {
      assertEquals(List.of(1, 1), await(gather(left.createTask(body), right.createTask(body))));
      assertEquals(2, zip(left.createTask(body), right.createTask(body), Integer::sum));
      List<Task<Integer>> both = List.of(left.createTask(body), right.createTask(body));
      assertThat(asCompleted(both).next()).isIn(both);
      assertEquals(both, waitUntil(ALL_COMPLETED, both, null).done());
      assertEquals(1, race(left.createTask(body), loser));
      trace.assertIs("loser");
    });
  }

  @Test
  void aDoneCallbackRunsOnTheFuturesLoopWhoeverAddedIt() throws Exception {
    EventLoop home = newLoop();
    Promise<Integer> promise = home.createFuture();
    Journal<EventLoop> loops = new Journal<>();

    run(() -> {
      promise.addDoneCallback(done -> loops.add(EventLoop.current()));
      promise.complete(1);
    });

    loops.assertBecomes(home);
  }

  @Test
  void aWaiterThatGivesUpLeavesNothingOnTheFuture() throws Exception {
    Promise<Integer> lasting = newLoop().createFuture();

    WeakReference<EventLoop> waitersLoop = run(TimeSource.virtual(), () -> {
      assertThrows(TimeoutException.class, () -> waitFor(shield(lasting), ofSeconds(1)));
      waitUntil(ALL_COMPLETED, List.of(lasting), ofSeconds(1));
      cancelAndAwait(started(() -> waitUntil(ALL_COMPLETED, List.of(lasting), null)));
      asCompleted(List.of(lasting), ofSeconds(1)).next();
      asCompleted(List.of(lasting)).close();
      race(shield(lasting), valueAfter(1, 1));
      return new WeakReference<>(EventLoop.current());
    });

    assertCollected(waitersLoop);
    assertTrue(lasting.complete(1));
  }

  @Test
  void aDoneTaskLetsGoOfItsBodyAndCallbacks() throws Exception {
    virtually(() -> {
      List<Reference<?>> captured = new ArrayList<>();
      Task<Integer> task = startCapturing(captured);

      await(task);
      turns();

      captured.forEach(Steps::assertCollected);
      assertTrue(task.isDone());
    });
  }

  private static Task<Integer> startCapturing(List<Reference<?>> captured) {
    List<Object> state = new ArrayList<>();
    captured.add(new WeakReference<>(state));
    Task<Integer> task = createTask(() -> state.size());
    task.addDoneCallback(state::add);
    return task;
  }
}
