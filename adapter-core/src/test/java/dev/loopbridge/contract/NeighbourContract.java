package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.IteratorForm;
import dev.loopbridge.contract.Form.LoopBuilder;
import dev.loopbridge.internal.scheduler.Scheduler;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.stress.Fork;
import dev.loopbridge.stress.Undeployment;
import dev.loopbridge.sync.AsyncSemaphore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What one loop or thread does holds up no other, and surprises none. */
abstract class NeighbourContract extends TimedFixture {
  NeighbourContract(Bridge bridge) {
    super(bridge);
  }

  @Test
  void aPermitThatIsGrantedToABlockedLoopHoldsUpNoOtherLoop() {
    AsyncSemaphore semaphore = new AsyncSemaphore(0);
    Gate blockingCall = new Gate();
    Probe blocked = launch(() -> {
      createTask(() -> semaphore.acquire().close());
      turns();
      blockingCall.block();
    });
    blockingCall.blockUntilReached();
    IntStream.range(0, 10).forEach(permit -> semaphore.release());

    launch(() -> IntStream.range(0, 9).forEach(permit -> semaphore.acquire())).completion();

    assertFalse(blocked.hasEnded());
    blockingCall.open();
    blocked.completion();
  }

  @Test
  void permitsThatComeFreeBehindABlockedLoopGoToThoseInLine() {
    AsyncSemaphore semaphore = new AsyncSemaphore(0);
    Gate blockingCall = new Gate();
    launch(() -> {
      createTask(() -> semaphore.acquire().close());
      turns();
      blockingCall.block();
    });
    blockingCall.blockUntilReached();
    Probe other = launch(() -> {
      traceOnceSuspended("in line");
      semaphore.acquire();
      semaphore.acquire();
    });
    trace.blockUntil("in line");

    IntStream.range(0, 10).forEach(permit -> semaphore.release());

    other.completion();
    blockingCall.open();
  }

  @OnEach(without = Trait.NEEDS_ITEM, crossed = false)
  void aCleanUpDuringCloseCanAwaitABuilderOnTheClosingLoop(AwaitForm form, LoopBuilder builder) {
    EventLoop loop = EventLoop.create();
    loop.createTask(() -> {
      traceOnceSuspended("waiting");
      return hangThen(() -> {
        form.await(builder.of(loop, () -> traceLater("flushed")));
        trace.add("cleaned up");
      });
    });
    trace.blockUntil("waiting");

    loop.close();

    trace.assertIs("waiting", "flushed", "cleaned up");
  }

  @OnEach
  void hasNextReturnsFalseWhenAnotherThreadClosesItsIterator(IteratorForm form) {
    Journal<AsyncIterator<Integer>> opened = new Journal<>();
    Probe reader = launch(() -> {
      for (int round = 0; round < 300; round++) {
        AsyncIterator<Integer> items = form.open(Source.manual(), ledger);
        opened.add(items);
        assertFalse(items.hasNext());
      }
    });
    for (int round = 0; round < 300; round++) {
      int index = round;
      opened
          .blockUntil("an iterator", all -> all.size() > index || reader.hasEnded())
          .get(index)
          .close();
    }
    reader.completion();
  }

  @Test
  void aStageWhoseCancelThrowsAnErrorIsReportedAndItsTaskStillEnds() {
    Error broken = new LinkageError("in cancel");
    CompletableFuture<Integer> stage = new CompletableFuture<>() {
      @Override
      public boolean cancel(boolean interrupt) {
        throw broken;
      }
    };
    disposeAt(1, () -> {
      assertThrows(CancelledError.class, () -> await(stage));
      work("clean-up", 1);
    });

    assertFinalTrace("clean-up finished at 2");
    assertReportedOnce(broken);
  }

  @Test
  void anUndeployedApplicationLeavesNoClassLoaderAndNoThread() throws Exception {
    List<String> options = List.of("-XX:TieredStopAtLevel=1");
    assertThat(Fork.run(options, Undeployment.class, bridge.getClass().getName(), ""))
        .contains("undeployed");
  }

  @Test
  void theWatchdogHasNoIdleSubscriptionToLookAt() {
    List<Probe> idle = new ArrayList<>();
    Journal<Loop> loops = new Journal<>();
    for (int i = 0; i < 5; i++) {
      idle.add(launch(() -> {
        loops.add(CurrentTask.loopEvenInOperator("the test"));
        sleep(ofHours(1));
      }));
    }
    List<Loop> all = loops.blockUntil("each loop", started -> started.size() == idle.size());

    eventually(
        () -> Collections.disjoint(all, Scheduler.BUSY.snapshot()), () -> "Idle loops are watched");
    idle.forEach(Probe::cancel);
  }
}
