package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.raiseLater;
import static dev.loopbridge.contract.Steps.turns;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.FutureForm;

/** The work for which the last signal does not wait. */
abstract class UnownedWorkContract extends BridgeFixture {
  UnownedWorkContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach
  void shieldFreesItsOperandAndTheWorkThatItHadStarted(BuilderForm builder) {
    Gate gate = new Gate();
    Probe probe = subscribeTo(builder, () -> {
      Task<Integer> operand = createTask(() -> {
        createTask(() -> finishAfter(gate));
        return finishAfter(gate);
      });
      turns();
      shield(operand);
    });

    probe.completion();
    gate.open();

    assertFinalTrace("onComplete", "finished", "finished");
  }

  @OnEach
  void shieldFreesTheOperandsOfAGather(BuilderForm builder) {
    Gate gate = new Gate();
    Coroutine<Integer> operand = () -> finishAfter(gate);
    Probe probe = subscribeTo(builder, () -> {
      shield(gather(createTask(operand), operand));
      raiseLater(failure);
    });

    assertSame(failure, probe.failure());
    gate.open();

    assertFinalTrace("onError", "finished", "finished");
  }

  @OnEach
  void shieldDoesNotExcuseATaskThatHasAlreadyFailed(BuilderForm builder) {
    Probe probe = subscribeTo(builder, () -> {
      Task<Integer> failed = createTask(() -> raise(failure));
      turns();
      shield(failed);
    });

    assertSame(failure, probe.failure());
  }

  @OnEach
  void shieldFreesAFuture(FutureForm form) {
    Source audit = Source.manual();

    inSubscription(() -> shield(form.start(audit)));

    assertEquals(1, audit.subscriptions());
    assertEquals(0, audit.cancels());
    audit.emitAndComplete();
  }

  @OnEach
  void aShieldedTaskThatFailsAfterItsWaiterLeftIsReportedOnce(BuilderForm builder) {
    Gate gate = new Gate();
    Coroutine<Integer> operand = () -> {
      gate.suspend();
      return raiseLater(failure);
    };
    Probe probe = subscribeTo(builder, () -> await(shield(operand)));
    gate.blockUntilReached();

    probe.cancel();
    gate.open();

    assertReportedOnce(failure);
  }

  @OnEach
  void aTaskOfTheLoopHasNoOwner(BuilderForm builder) {
    Gate gate = new Gate();
    Coroutine<Integer> unowned = () -> {
      finishAfter(gate);
      throw failure;
    };

    subscribeTo(builder, () -> EventLoop.current().createTask(unowned)).completion();
    gate.open();

    assertFinalTrace("onComplete", "finished");
    eventually(this::collectUntilReported, () -> "The failure was never reported");
    assertReportedOnce(failure);
  }

  private boolean collectUntilReported() {
    if (reported.entries().isEmpty()) {
      System.gc();
    }
    return !reported.entries().isEmpty();
  }
}
