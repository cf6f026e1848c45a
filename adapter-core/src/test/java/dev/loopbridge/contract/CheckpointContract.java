package dev.loopbridge.contract;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.currentTask;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.turns;
import static dev.loopbridge.contract.Trait.BACKPRESSURE;
import static dev.loopbridge.contract.Trait.FIRST;
import static dev.loopbridge.contract.Trait.FUTURE;
import static dev.loopbridge.contract.Trait.MANY;
import static dev.loopbridge.contract.Trait.ONLY;
import static dev.loopbridge.contract.Trait.READY;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.Producer;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.FutureForm;
import dev.loopbridge.contract.Form.IteratorForm;
import dev.loopbridge.contract.Form.SourceKind;
import dev.loopbridge.contract.Form.StreamBuilder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** That ready work does not suspend, and yet can always be cancelled and lets others run. */
abstract class CheckpointContract extends BridgeFixture {
  private static final int FAR_TOO_MANY_CALLS = 10_000;

  CheckpointContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach(with = READY)
  void aReadySourceDoesNotSuspend(SourceKind kind, AwaitForm form) {
    inSubscription(() -> {
      traceOnceSuspended("suspended");
      form.await(kind.one().get());
      assertThrowsSame(failure, () -> form.await(kind.failing().apply(failure)));
      trace.assertIs();
      turns();
    });
  }

  @OnEach
  void emitWithDemandInHandDoesNotSuspend(StreamBuilder builder) {
    Producer<Integer> producer = out -> {
      traceOnceSuspended("suspended");
      EmitContract.emitUpTo(3, out);
      trace.assertIs();
      turns();
    };

    assertEquals(List.of(1, 2, 3), subscribe(builder.of(producer), 3).completion());
  }

  @OnEach
  void aPendingCancelIsThrownBeforeSubscribing(AwaitForm form) {
    Source statement = Source.of(1);

    inSubscription(() -> assertThrowsAPendingCancel(() -> form.await(statement)));

    assertEquals(0, statement.subscriptions());
  }

  @OnEach(with = READY)
  void aPendingCancelIsThrownWhateverTheSourceHolds(SourceKind kind, AwaitForm form) {
    inSubscription(() -> {
      assertThrowsAPendingCancel(() -> form.await(kind.one().get()));
      assertThrowsAPendingCancel(() -> form.await(kind.empty().get()));
      assertThrowsAPendingCancel(() -> form.await(kind.failing().apply(failure)));
    });
  }

  @OnEach
  void toFutureItselfThrowsAPendingCancel(FutureForm form) {
    inSubscription(() -> assertThrowsAPendingCancel(() -> form.start(Source.of(1))));
  }

  @OnEach
  void iterateItselfThrowsAPendingCancel(IteratorForm form) {
    inSubscription(() -> assertThrowsAPendingCancel(() -> form.open(Source.of(1), ledger)));
  }

  @OnEach
  void hasNextThrowsAPendingCancelAndKeepsItsBuffer(IteratorForm form) {
    inSubscription(() -> {
      AsyncIterator<Integer> items = form.open(Source.of(1), ledger);
      assertThrowsAPendingCancel(items::hasNext);
      assertEquals(1, items.next());
    });
  }

  @OnEach
  void emitThrowsAPendingCancelDespiteDemand(StreamBuilder builder) {
    Probe probe = subscribe(builder.of(out -> assertThrowsAPendingCancel(() -> out.emit(1))));

    assertEquals(List.of(), probe.completion());
  }

  private static void assertThrowsAPendingCancel(Executable call) {
    currentTask().cancel();
    assertThrows(CancelledError.class, call);
  }

  // Awaiting a finished Future is no call of the bridge, and adds no turn, as in asyncio.
  @OnEach(without = FUTURE)
  void aLoopOfReadyAwaitsYieldsATurn(AwaitForm form, SourceKind kind) {
    inSubscription(() -> assertRepeatingYields(() -> form.await(kind.one().get())));
  }

  @OnEach
  void aLoopOfReadyReadsYieldsATurn(IteratorForm form) {
    inSubscription(() -> {
      AsyncIterator<Integer> items = form.open(Source.of(FAR_TOO_MANY_CALLS), ledger);
      assertRepeatingYields(() -> {
        assertTrue(items.hasNext());
        items.next();
      });
    });
  }

  @OnEach
  void aLoopOfEmitsYieldsATurn(StreamBuilder builder) {
    subscribe(builder.of(out -> assertRepeatingYields(() -> out.emit(1)))).completion();
  }

  private static void assertRepeatingYields(Coroutine.OfVoid call) throws Exception {
    Task<Integer> other = createTask(() -> RESULT);
    for (int calls = 0; !other.isDone(); calls++) {
      assertTrue(calls < FAR_TOO_MANY_CALLS, "The other task never got a turn");
      call.await();
    }
  }

  @OnEach(
      with = {MANY, BACKPRESSURE},
      without = {FIRST, ONLY})
  void anEndlessSynchronousSourceCanBeCancelledByAnotherTask(AwaitForm form) {
    Source source = Source.endless();
    inSubscription(() -> {
      Task<List<Integer>> task = createTask(() -> form.await(source));
      sleep(Duration.ZERO);
      task.cancel();
      assertThrows(CancelledError.class, task::await);
    });

    assertEquals(1, source.cancels());
  }

  @OnEach(
      with = {MANY, BACKPRESSURE},
      without = {FIRST, ONLY})
  void anEndlessSynchronousSourceCanBeTimedOut(AwaitForm form) {
    Probe probe = launch(() -> withTimeout(ofMillis(5), () -> form.await(Source.endless())));

    assertInstanceOf(TimeoutException.class, probe.failure());
  }

  @OnEach
  void anEndlessProducerCanBeTimedOut(StreamBuilder builder) {
    Producer<Integer> endless =
        out -> withTimeout(ofMillis(5), () -> EmitContract.emitUpTo(Integer.MAX_VALUE, out));

    assertInstanceOf(TimeoutException.class, subscribe(builder.of(endless)).failure());
  }

  @OnEach
  void toFutureNeverSuspendsSoItIsSafeInComputeIfAbsent(FutureForm form) {
    assertNoTurnPassesIn(() -> form.start(Source.manual()).cancel());
  }

  @OnEach
  void iterateNeverSuspends(IteratorForm form) {
    assertNoTurnPassesIn(() -> form.open(Source.manual(), ledger).close());
  }

  private void assertNoTurnPassesIn(Runnable call) {
    inSubscription(() -> {
      traceOnceSuspended("suspended");
      for (int i = 0; i < 2_000; i++) {
        call.run();
      }
      trace.add("done");
    });
    trace.assertBecomes("done", "suspended");
  }

  @OnEach(with = FUTURE)
  void aLoopOverReadyFuturesCanStillTimeOut(AwaitForm form) {
    Coroutine.OfVoid endless = () -> {
      while (true) {
        form.await(Source.of(1));
      }
    };

    assertInstanceOf(
        TimeoutException.class,
        launch(() -> withTimeout(Duration.ZERO, endless)).failure());
  }

  @OnEach
  void loopsThatKeepEveryCoreBusyLeaveOthersTheirShare(AwaitForm form) {
    int moreThanTheCores = Runtime.getRuntime().availableProcessors() + 1;
    Coroutine.OfVoid spin = () -> {
      trace.add("spinning");
      while (true) {
        form.await(Source.of(1));
      }
    };
    List<Probe> busy =
        Stream.generate(() -> launch(spin)).limit(moreThanTheCores).toList();
    try {
      trace.blockUntil("every loop to start", all -> all.size() == moreThanTheCores);
      launch(() -> sleep(ofMillis(1))).completion();
    } finally {
      busy.forEach(Probe::cancel);
    }
  }
}
