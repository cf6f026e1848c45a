package dev.loopbridge.contract;

import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raise;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.CancelledError;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.IteratorForm;
import java.time.Duration;
import java.util.List;

/** A subscriber's cancel is thrown once, whatever clean-up it meets or causes. */
abstract class CleanUpContract extends BridgeFixture {
  CleanUpContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach
  void aGroupThatFailsInTheCleanUpDoesNotBringTheCancelBack(BuilderForm builder) {
    Probe probe = subscribeTo(builder, () -> {
      trace.add("waiting");
      assertThrows(CancelledError.class, Steps::hang);
      assertThrowsSame(failure, () -> mapConcurrent(List.of(1, 2), 2, item -> raise(failure)));
      traceLater("audited");
    });
    trace.blockUntil("waiting");

    probe.cancel();

    assertFinalTrace("waiting", "audited");
  }

  @OnEach
  void aChildWhoseCleanUpFailsIsReportedAndItsGroupThrowsTheCancel(BuilderForm builder) {
    Probe probe = subscribeTo(builder, () -> {
      assertThrows(
          CancelledError.class,
          () -> runTaskGroup(group -> group.createTask(() -> {
            trace.add("waiting");
            assertThrows(CancelledError.class, Steps::hang);
            raise(failure);
          })));
      traceLater("cleaned up");
    });
    trace.blockUntil("waiting");

    probe.cancel();

    assertFinalTrace("waiting", "cleaned up");
    assertReportedOnce(failure);
  }

  @OnEach
  void anUncancellableCleanUpGoesOnButAnIteratorFromBeforeItIsCancelledAtOnce(IteratorForm form) {
    Source source = Source.manual();
    Gate cleanUp = new Gate();
    Probe probe = launch(() -> {
      try (AsyncIterator<Integer> items = form.open(source, ledger)) {
        assertThrows(
            CancelledError.class,
            () -> withTimeout(Duration.ZERO, () -> {
              try {
                hang();
              } finally {
                uncancellable(() -> finishAfter(cleanUp));
              }
            }));
      }
    });
    cleanUp.blockUntilReached();

    probe.cancel();
    assertEquals(1, source.cancels());
    cleanUp.open();

    assertFinalTrace("finished");
  }
}
