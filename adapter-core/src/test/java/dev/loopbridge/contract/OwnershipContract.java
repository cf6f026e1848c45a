package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.gatherSettled;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.raiseLater;
import static dev.loopbridge.contract.Steps.turns;
import static dev.loopbridge.contract.Trait.MANY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.FutureForm;
import dev.loopbridge.contract.Form.IteratorForm;
import dev.loopbridge.contract.Form.SourceKind;
import dev.loopbridge.contract.Form.View;
import java.time.Duration;

/** That the last signal waits for the body's work, and which work that is. */
abstract class OwnershipContract extends BridgeFixture {
  OwnershipContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach
  void completionWaitsForTasksAndTheirTasks(BuilderForm builder) {
    subscribeTo(
        builder,
        () -> createTask(() -> {
          traceLater("child");
          createTask(() -> traceLater("grandchild"));
        }));

    assertFinalTrace("child", "grandchild", "onComplete");
  }

  @OnEach(crossed = false)
  void completionWaitsForAFuture(BuilderForm builder, FutureForm form) {
    Source write = Source.manual();
    subscribeTo(builder, () -> {
      form.start(write);
      EventLoop.current().createTask(() -> traceLater("returned"));
    });
    trace.assertBecomes("returned");

    write.emitAndComplete();

    assertFinalTrace("returned", "onComplete");
    assertEquals(0, write.cancels());
  }

  @OnEach(without = MANY)
  void aLoneResultIsWithheldWhenTheWorkFails(BuilderForm builder) {
    Probe probe = subscribeTo(builder, () -> createTask(() -> raiseLater(failure)));

    assertSame(failure, probe.failure());
    probe.items.assertIs();
  }

  @OnEach
  void aDaemonIsCancelledWhenTheBodyReturnsAndItsCleanUpIsAwaited(BuilderForm builder) {
    subscribeTo(builder, () -> {
      createDaemonTask(() -> hangThenTrace("heartbeat stopped"));
      traceLater("returned");
    });

    assertFinalTrace("returned", "heartbeat stopped", "onComplete");
  }

  @OnEach
  void aDaemonDoesNotOutlastTheBodyForTheSakeOfOtherWork(BuilderForm builder) {
    subscribeTo(builder, () -> {
      Task<Void> daemon = createDaemonTask(() -> hangThenTrace("heartbeat stopped"));
      createTask(() -> await(gatherSettled(daemon)));
      turns();
    });

    assertFinalTrace("heartbeat stopped", "onComplete");
  }

  @OnEach(crossed = false)
  void whatADaemonStartedEndsWithIt(BuilderForm builder, FutureForm form) {
    Source ping = Source.manual();
    subscribeTo(builder, () -> {
      createDaemonTask(() -> {
        form.start(ping);
        createTask(() -> hangThenTrace("helper stopped"));
      });
      turns();
    });

    assertFinalTrace("helper stopped", "onComplete");
    assertEquals(1, ping.cancels());
  }

  @OnEach
  void aDaemonThatStartsAfterTheBodyReturnedKeepsNothingOpen(BuilderForm builder) {
    Coroutine.OfVoid child = () -> {
      turns();
      createDaemonTask(Steps::hang);
    };

    subscribeTo(builder, () -> createTask(child));

    assertFinalTrace("onComplete");
  }

  @OnEach
  void aFailureBeforeTheReturnIsJudgedAtTheReturn(BuilderForm builder) {
    Probe probe = subscribeTo(builder, () -> {
      createTask(() -> raise(failure));
      createTask(() -> hangThenTrace("sibling cleaned up"));
      traceLater("body undisturbed");
    });

    assertSame(failure, probe.failure());
    assertFinalTrace("body undisturbed", "sibling cleaned up", "onError");
  }

  @OnEach
  void aFailureAfterTheReturnCancelsTheRestAndIsTheLastSignal(BuilderForm builder) {
    Probe probe = subscribeTo(builder, () -> {
      createTask(() -> raiseLater(failure));
      createTask(() -> hangThenTrace("sibling cleaned up"));
    });

    assertSame(failure, probe.failure());
    assertFinalTrace("sibling cleaned up", "onError");
  }

  @OnEach
  void aFailureThatTheBodyRetrievesLateIsItsOwnBusiness(BuilderForm builder) {
    Probe probe = subscribeTo(builder, () -> {
      Task<Integer> failed = createTask(() -> raise(failure));
      turns();
      assertThrowsSame(failure, failed::await);
    });

    assertEquals(carried(builder, RESULT), probe.completion());
  }

  @OnEach
  void aFailureIsJudgedOnlyOnceItsWaitersHaveRun(BuilderForm builder) {
    Probe probe = subscribeTo(builder, () -> {
      Task<Integer> failing = createTask(() -> raiseLater(failure));
      createTask(() -> assertThrowsSame(failure, failing::await));
    });

    assertEquals(carried(builder, RESULT), probe.completion());
  }

  @OnEach(crossed = false)
  void aTaskMayCatchTheFailureOfItsOwnWorkAfterTheBodyReturned(
      BuilderForm builder, Nesting nesting) {
    Coroutine.OfVoid careful = () -> {
      assertThrowsSame(failure, () -> nesting.run(() -> raiseLater(failure)));
      traceLater("recovered");
    };

    subscribeTo(builder, () -> createTask(careful)).completion();

    assertFinalTrace("recovered", "onComplete");
  }

  @OnEach
  void aSubscriberOfAViewIsSuchAWaiter(View view) {
    Probe watcher = new Probe(1, trace);

    launch(() -> subscribe(view.of(createTask(() -> raise(failure))), watcher)).completion();

    assertSame(failure, watcher.failure());
  }

  @OnEach
  void aDaemonsFailureCounts(BuilderForm builder) {
    Probe probe = subscribeTo(builder, () -> {
      createDaemonTask(() -> raise(failure));
      turns();
    });

    assertSame(failure, probe.failure());
  }

  @OnEach
  void theFailureOfAnUnawaitedGatherCounts(BuilderForm builder) {
    Coroutine<Integer> failing = () -> raiseLater(failure);
    Coroutine<Integer> sibling = () -> hangThenTrace("sibling cleaned up");

    assertSame(failure, subscribeTo(builder, () -> gather(failing, sibling)).failure());
    assertFinalTrace("sibling cleaned up", "onError");
  }

  @OnEach
  void theFailureOfAnUnawaitedFutureCounts(FutureForm form, SourceKind kind) {
    assertSame(failure, launch(() -> form.start(kind.failing().apply(failure))).failure());
  }

  @OnEach
  void aCancelledTaskIsNoFailure(BuilderForm builder) {
    Probe probe = subscribeTo(builder, () -> {
      Task<Integer> child = createTask(() -> hangThenTrace("cleaned up"));
      turns();
      child.cancel();
    });

    probe.completion();
    assertFinalTrace("cleaned up", "onComplete");
  }

  @OnEach
  void catchingOneOfTwoFailuresLeavesTheOtherToFailTheSubscription(BuilderForm builder) {
    Probe probe = subscribeTo(builder, () -> {
      Task<Integer> awaited = createTask(() -> raise(failure));
      createTask(() -> raise(otherFailure));
      assertThrowsSame(failure, awaited::await);
    });

    assertSame(otherFailure, probe.failure());
  }

  @OnEach
  void ofTwoUnretrievedFailuresTheFirstIsSignalledAndTheOtherReported(BuilderForm builder) {
    Probe probe = subscribeTo(builder, () -> {
      createTask(() -> raise(failure));
      createTask(() -> raise(otherFailure));
      turns();
    });

    assertSame(failure, probe.failure());
    assertReportedOnce(otherFailure);
  }

  @OnEach(crossed = false)
  void aFailingBodyCancelsAndAwaitsItsWorkFirst(BuilderForm builder, FutureForm form) {
    Source write = Source.manual().inCancel(() -> trace.add("write cancelled"));
    Probe probe = subscribeTo(builder, () -> {
      form.start(write);
      createTask(() -> createTask(() -> hangThenTrace("grandchild cleaned up")));
      raiseLater(failure);
    });

    assertSame(failure, probe.failure());
    assertFinalTrace("write cancelled", "grandchild cleaned up", "onError");
  }

  @OnEach
  void aFailingBodyCancelsATaskThatHasSeenAnEarlierCancel(BuilderForm builder) {
    Probe probe = subscribeTo(builder, () -> {
      Task<Integer> child = createTask(() -> {
        assertThrows(CancelledError.class, Steps::hang);
        return hangThenTrace("cleaned up");
      });
      turns();
      child.cancel();
      sleep(Duration.ZERO);
      throw failure;
    });

    assertSame(failure, probe.failure());
    assertFinalTrace("cleaned up", "onError");
  }

  @OnEach
  void aFailureBesideTheBodysOwnIsReportedOnce(BuilderForm builder) {
    Probe probe = subscribeTo(builder, () -> {
      createTask(() -> raise(otherFailure));
      raiseLater(failure);
    });

    assertSame(failure, probe.failure());
    assertReportedOnce(otherFailure);
  }

  @OnEach
  void aCancelAfterTheBodyReturnedReachesTheRemainingWork(BuilderForm builder) {
    Coroutine<Integer> child = () -> {
      turns();
      traceOnceSuspended("waiting");
      return hangThenTrace("cleaned up");
    };
    Probe probe = subscribeTo(builder, () -> createTask(child));
    trace.blockUntil("waiting");

    probe.cancel();

    assertFinalTrace("waiting", "cleaned up");
  }

  @OnEach
  void anUnretrievedFailureIsReportedOnceTheSubscriberHasLeft(BuilderForm builder) {
    Probe probe = subscribeTo(builder, () -> {
      createTask(() -> raise(failure));
      traceLater("failed");
      hang();
    });
    trace.blockUntil("failed");

    probe.cancel();

    assertReportedOnce(failure);
    assertFinalTrace("failed");
  }

  @OnEach(crossed = false)
  void anIteratorIsClosedBeforeTheBodysWorkIsAwaited(BuilderForm builder, IteratorForm form) {
    Gate closed = new Gate();
    Source source = Source.manual().inCancel(closed::open);

    subscribeTo(builder, () -> {
      form.open(source, ledger);
      createTask(() -> finishAfter(closed));
    });

    assertFinalTrace("finished", "onComplete");
    assertEquals(1, source.cancels());
  }
}
