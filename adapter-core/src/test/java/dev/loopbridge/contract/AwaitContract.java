package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.onAnotherThread;
import static dev.loopbridge.contract.Steps.startThread;
import static dev.loopbridge.contract.Trait.FIRST;
import static dev.loopbridge.contract.Trait.LAST;
import static dev.loopbridge.contract.Trait.MANY;
import static dev.loopbridge.contract.Trait.NEEDS_ITEM;
import static dev.loopbridge.contract.Trait.ONLY;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.FutureForm;
import dev.loopbridge.contract.Form.SourceKind;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.reactivestreams.Publisher;

/** What an await returns or throws, and that it ends on the terminal signal. */
abstract class AwaitContract extends BridgeFixture {
  AwaitContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach
  void returnsTheItem(AwaitForm form, SourceKind kind) {
    inSubscription(() -> assertEquals(carried(form, 1), form.await(kind.one().get())));
    ledger.discarded.assertIs();
  }

  @OnEach
  void worksUnderAsyncRunToo(AwaitForm form, SourceKind kind) throws Exception {
    assertEquals(carried(form, 1), run(() -> form.await(kind.one().get())));
  }

  @OnEach(without = NEEDS_ITEM)
  void anEmptySourceGivesNothing(AwaitForm form, SourceKind kind) {
    inSubscription(() -> assertEquals(List.of(), form.await(kind.empty().get())));
  }

  @OnEach(with = NEEDS_ITEM)
  void anEmptySourceIsAnErrorWhereAnItemIsNeeded(AwaitForm form, SourceKind kind) {
    inSubscription(() ->
        assertThrows(NoSuchElementException.class, () -> form.await(kind.empty().get())));
  }

  @OnEach
  void throwsTheOriginalCheckedException(AwaitForm form, SourceKind kind) {
    inSubscription(
        () -> assertThrowsSame(failure, () -> form.await(kind.failing().apply(failure))));
  }

  @OnEach
  void aFailureGainsTheAwaitingStackOnlyOnce(AwaitForm form, SourceKind kind) {
    inSubscription(() -> {
      for (int i = 0; i < 3; i++) {
        assertThrowsSame(failure, () -> usersMethod(form, kind.failing().apply(failure)));
      }
    });

    assertEquals(1, failure.getSuppressed().length);
    List<StackTraceElement> stack = List.of(failure.getSuppressed()[0].getStackTrace());
    assertTrue(
        stack.stream().anyMatch(frame -> frame.getMethodName().equals("usersMethod")),
        stack::toString);
  }

  private static void usersMethod(AwaitForm form, Publisher<Integer> source) throws Exception {
    form.await(source);
  }

  @OnEach
  void aSourcesOwnCancellationExceptionIsAnOrdinaryFailure(AwaitForm form, SourceKind kind) {
    CancellationException theirs = new CancellationException("the source's own");
    inSubscription(() -> {
      Task<List<Integer>> task = createTask(() -> form.await(kind.failing().apply(theirs)));
      assertThrowsSame(theirs, task::await);
      assertFalse(task.isCancelled());
    });
  }

  @OnEach(
      with = MANY,
      without = {FIRST, LAST, ONLY})
  void givesEveryItemInOrderAcrossManyBatches(AwaitForm form, Timing timing) {
    List<Integer> all = IntStream.rangeClosed(1, 600).boxed().toList();
    inSubscription(() -> assertEquals(all, form.await(timing.apply(Source.of(600)))));
  }

  @OnEach(with = LAST)
  void awaitLastReturnsTheLastItem(AwaitForm form, Timing timing) {
    inSubscription(() -> assertEquals(List.of(600), form.await(timing.apply(Source.of(600)))));
  }

  @OnEach(with = FIRST)
  void awaitFirstCancelsTheRest(AwaitForm form, Timing timing) {
    Source source = Source.endless().inCancel(() -> trace.add("cancelled"));
    inSubscription(() -> assertEquals(List.of(1), form.await(timing.apply(source))));
    assertFinalTrace("cancelled");
  }

  @OnEach(with = ONLY)
  void awaitSingleRefusesASecondItemAndCancelsTheRest(AwaitForm form, Timing timing) {
    Source source = Source.endless().inCancel(() -> trace.add("cancelled"));
    inSubscription(
        () -> assertThrows(IllegalArgumentException.class, () -> form.await(timing.apply(source))));
    assertFinalTrace("cancelled");
  }

  @OnEach(without = FIRST)
  void anItemAloneDoesNotEndTheAwait(AwaitForm form) {
    Source source = Source.openAfter(1);
    inSubscription(() -> {
      Task<Void> task = startAwaiting(form, source);
      assertEquals(1, source.sent());
      assertFalse(task.isDone());

      source.complete();
      await(task);
    });
    assertEquals(carried(form, 1), ledger.delivered.entries());
  }

  @OnEach(without = FIRST)
  void neverCancelsOnSuccess(AwaitForm form, Timing timing) {
    Source source = Source.of(1);
    inSubscription(() -> form.await(timing.apply(source)));
    blockUntilNoTaskIsLive();

    assertEquals(1, source.subscriptions());
    assertEquals(0, source.cancels());
  }

  @OnEach(without = FIRST)
  void aCommitThatFailsAfterTheItemIsThrown(AwaitForm form) {
    Source source = Source.openAfter(1);
    inSubscription(() -> {
      EventLoop.current().callLater(ofMillis(50), () -> source.fail(failure));
      assertThrowsSame(failure, () -> form.await(source));
    });
  }

  @OnEach(without = FIRST)
  void aPlainWriteBeforeOnCompleteIsVisibleAfterTheAwait(AwaitForm form) {
    Source source = Source.manual();
    boolean[] committed = {false};
    Runnable transaction = () -> {
      source.emit();
      committed[0] = true;
      source.complete();
    };
    inSubscription(() -> {
      EventLoop.current().callSoon(() -> startThread(transaction));
      form.await(source);
      assertTrue(committed[0]);
    });
  }

  @OnEach
  void signalsReturnWhileTheLoopIsBusy(AwaitForm form) {
    Source succeeding = Source.manual();
    Source failing = Source.manual();
    inSubscription(() -> {
      Task<Void> first = startAwaiting(form, succeeding);
      Task<Void> second = startAwaiting(form, failing);

      onAnotherThread(succeeding::emitAndComplete);
      onAnotherThread(() -> failing.fail(failure));

      await(first);
      assertThrowsSame(failure, second::await);
    });
  }

  @OnEach
  void theCodeAfterAnAwaitNeverRunsInsideTheSignal(AwaitForm form) {
    Source source = Source.manual();
    inSubscription(() -> {
      Task<Void> task = startAwaiting(form, source);
      source.emitAndComplete();
      ledger.delivered.assertIs();
      await(task);
    });
    assertEquals(carried(form, 1), ledger.delivered.entries());
  }

  @OnEach
  void aSourceMayCallOnSubscribeLaterFromAnotherThread(AwaitForm form) {
    Publisher<Integer> late = subscriber -> startThread(() -> Source.of(1).subscribe(subscriber));
    inSubscription(() -> assertEquals(carried(form, 1), form.await(late)));
  }

  @OnEach
  void toFutureSubscribesAtOnceAndStartsNoTask(FutureForm form) {
    Source source = Source.manual();
    inSubscription(() -> {
      Future<?> future = form.start(source);
      assertEquals(1, source.subscriptions());
      assertFalse(future instanceof Task);
      assertFalse(future.isDone());

      source.emitAndComplete();
      await(future);
    });
  }
}
