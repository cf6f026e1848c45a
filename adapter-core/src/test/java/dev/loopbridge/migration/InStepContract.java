package dev.loopbridge.migration;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.startThread;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertTimeout;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.loopbridge.AsyncConsumer;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Producer;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.DeepStack;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.FutureForm;
import dev.loopbridge.contract.Form.IteratorForm;
import dev.loopbridge.contract.Form.LoopBuilder;
import dev.loopbridge.contract.Form.StreamBuilder;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.OnEach;
import dev.loopbridge.contract.Probe;
import dev.loopbridge.contract.Source;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.contract.Trait;
import dev.loopbridge.internal.scheduler.ThreadKind;
import dev.loopbridge.sync.AsyncLock;
import dev.loopbridge.sync.Permit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;

/** Which calls wait for a body to reach its next suspension, and for how long. */
abstract class InStepContract extends BridgeFixture {
  /** So many that a wait of a second for each would exhaust the patience. */
  private static final long ROUNDS = Steps.PATIENCE.toSeconds() + 1;

  private final Idioms idioms;

  InStepContract(Bridge bridge, Idioms idioms) {
    super(bridge);
    this.idioms = idioms;
  }

  @OnEach
  void subscribeReturnsOnceTheBodyAndItsReadyTasksHaveSuspended(BuilderForm builder) {
    Probe probe = subscribeTo(builder, () -> {
      createTask(() -> traceAfterEightYields("task"));
      trace.add("body");
      hang();
    });

    trace.assertIs("body", "task");
    probe.cancel();
  }

  @OnEach
  void subscribeReturnsAfterTheLastSignalOfABodyThatNeverWaits(BuilderForm builder) {
    subscribe(builder.of(() -> traceAfterEightYields("body")));
    subscribe(builder.of(() -> raise(failure)));

    trace.assertIs("body", "onComplete", "onError");
  }

  @OnEach
  void aSubscriberThatIsTooDeepToUnmountWaitsForTheBodyToo(BuilderForm builder) {
    assumeFalse(ThreadKind.canPinCarriers(), "There a virtual thread soon gives up on a carrier");
    Caller caller = new Caller();
    Publisher<Integer> publisher = builder.of(() -> {
      trace.add(caller.observe());
      return RESULT;
    });

    launch(() -> DeepStack.call(() -> {
      caller.call(() -> subscribe(publisher));
      return RESULT;
    }));

    assertFinalTrace("waited", "onComplete");
  }

  @OnEach
  void theSignalThatEndsAOneValueAwaitWaitsOnlyInRxJava(FutureForm form) {
    assertLastSignalWaitsOnlyInRxJava(source -> await(form.start(source)));
  }

  @OnEach(without = {Trait.MANY, Trait.FUTURE})
  void theSignalThatEndsADirectAwaitWaitsOnlyInRxJava(AwaitForm form) {
    assertLastSignalWaitsOnlyInRxJava(form::await);
  }

  private void assertLastSignalWaitsOnlyInRxJava(AsyncConsumer<Source> awaiting) {
    Source source = Source.manual();
    Caller caller = new Caller();
    launchUntilSuspended(() -> {
      awaiting.accept(source);
      trace.add(caller.observe());
    });

    caller.call(source::emitAndComplete);

    assertFinalTrace("suspended", idioms.signalsInStep() ? "waited" : "went on");
  }

  @OnEach
  void aNonBlockingThreadDoesNotWaitForTheBodyToStart(BuilderForm builder) {
    Caller caller = new Caller();
    Publisher<Integer> publisher = builder.of(() -> {
      trace.add(caller.observe());
      return RESULT;
    });
    Probe probe = new Probe(1, trace);

    closeAfterTest(idioms.onNonBlockingThread(
        () -> caller.call(() -> bridge.subscribe(publisher, probe, item -> {}))));

    assertFinalTrace("went on", "onComplete");
  }

  @Test
  void runIsRefusedOnANonBlockingThread() {
    closeAfterTest(idioms.onNonBlockingThread(() -> {
      try {
        run(() -> trace.add("ran"));
      } catch (Exception refusal) {
        trace.add(refusal.getMessage().replaceAll("\".*\"", "THREAD"));
      }
    }));

    assertFinalTrace("run() blocks, and THREAD is a non-blocking thread."
        + " Return mono(() -> ...) or single(() -> ...) instead.");
  }

  @Test
  void theWaitEndsSoonWhenTheBodyParks() {
    assertTimeout(Steps.PATIENCE, () -> {
      for (int i = 0; i < ROUNDS; i++) {
        CountDownLatch returned = new CountDownLatch(1);
        Probe probe = launch(() -> returned.await());
        returned.countDown();
        probe.completion();
      }
    });
  }

  @Test
  void theWaitEndsSoonWhenTheBodyBlocksForAnotherLoop() {
    EventLoop other = closeAfterTest(EventLoop.create());

    assertTimeout(Steps.PATIENCE, () -> {
      for (int i = 0; i < ROUNDS; i++) {
        Gate returned = new Gate();
        Probe probe = launch(() -> other.runUntilComplete(returned::suspend));
        returned.open();
        probe.completion();
      }
    });
  }

  @Test
  void theWaitEndsSoonWhenTheBodyNeedsTheSubscribersMonitor() {
    Object monitor = new Object();

    assertTimeout(Steps.PATIENCE, () -> {
      for (int i = 0; i < ROUNDS; i++) {
        Probe probe;
        synchronized (monitor) {
          probe = launch(() -> {
            synchronized (monitor) {
              trace.add("entered");
            }
          });
        }
        probe.completion();
      }
    });
  }

  @Test
  void theWaitEndsSoonWhenTheBodyIsInANativeRead() throws IOException {
    Pipe pipe = Pipe.open();
    closeAfterTest(pipe.source());
    closeAfterTest(pipe.sink());

    assertTimeout(Steps.PATIENCE, () -> {
      for (int i = 0; i < ROUNDS; i++) {
        Probe probe = launch(() -> pipe.source().read(ByteBuffer.allocate(1)));
        pipe.sink().write(ByteBuffer.allocate(1));
        probe.completion();
      }
    });
  }

  @OnEach
  void theWaitEndsSoonOnASharedLoopThatIsNeverIdle(LoopBuilder builder) {
    EventLoop loop = EventLoop.create();
    Task<?> restless = loop.createTask(() -> {
      while (true) {
        turns();
      }
    });

    try {
      assertTimeout(Steps.PATIENCE, () -> {
        for (int i = 0; i < ROUNDS; i++) {
          assertTrue(
              subscribe(builder.of(loop, () -> traceAfterEightYields("body"))).hasEnded());
        }
      });
    } finally {
      restless.cancel();
    }
  }

  @OnEach
  void subscribeDoesNotWaitForANeighbourThatComputesInSlices(LoopBuilder builder) {
    assertNeverWaitsLong(caller -> {
      EventLoop loop = EventLoop.create();
      AtomicBoolean bodyHasRun = new AtomicBoolean();
      loop.createTask(() -> {
        while (!bodyHasRun.get()) {
          sleep(Duration.ZERO);
        }
        traceAfterEightYields("slices");
        caller.outlast();
      });
      caller.call(() -> subscribe(builder.of(loop, () -> bodyHasRun.getAndSet(true) ? 0 : RESULT)));
    });
  }

  @OnEach
  void subscribeLeavesABodyAtItsNinthYield(BuilderForm builder) {
    assertNeverWaitsLong(
        caller -> caller.call(() -> subscribeTo(builder, () -> outlastInSlices(caller))));
  }

  @OnEach
  void toFutureLeavesABodyAtItsNinthYield(FutureForm form) {
    BuilderForm builder = bridge.all(BuilderForm.class).get(0);
    assertNeverWaitsLong(caller -> launch(() -> {
          Publisher<Integer> slices = builder.of(() -> {
            outlastInSlices(caller);
            return RESULT;
          });
          caller.call(() -> form.start(slices));
        })
        .completion());
  }

  @OnEach(without = Trait.MANY)
  void aSignalLeavesTheTaskThatItWakesAtItsNinthYield(AwaitForm form) {
    assertNeverWaitsLong(caller -> {
      Source source = Source.manual();
      launch(() -> {
        form.await(source);
        outlastInSlices(caller);
      });
      eventually(() -> source.requested() > 0, () -> "The body did not subscribe.");
      caller.call(source::emitAndComplete);
    });
  }

  @Test
  void subscribeDoesNotWaitLongForAnEndlessChainThatItsBodyJoins() {
    assertNeverWaitsLong(caller -> {
      AsyncLock lock = new AsyncLock();
      Coroutine<Integer> relay = () -> {
        while (!caller.hasReturned()) {
          try (Permit permit = lock.acquire()) {
            await(EventLoop.current().createTask(() -> RESULT));
          }
        }
        return RESULT;
      };
      caller.call(() -> launch(() -> await(gather(relay, relay))));
    });
  }

  @OnEach
  void subscribeFollowsABodyThroughAllOfTheLibrarysOwnYields(LoopBuilder builder) {
    Probe probe = subscribe(builder.of(EventLoop.create(), () -> {
      for (int i = 0; i < 50_000; i++) { // Some 200 yields.
        await(CompletableFuture.completedFuture(i));
      }
      return RESULT;
    }));

    assertTrue(probe.hasEnded());
  }

  @Test
  void aSignalThatComesBeforeItsTaskHasSuspendedWaitsOnlyInRxJava() {
    FutureForm form = bridge.all(FutureForm.class).get(0);
    Source source = Source.manual();
    Caller caller = new Caller();

    launch(() -> {
      Future<?> answer = form.start(source);
      startThread(() -> caller.call(source::emitAndComplete));
      trace.add(caller.observe());
      await(answer);
      sleep(Duration.ZERO);
      trace.add(caller.observe());
    });

    String expected = idioms.signalsInStep() ? "waited" : "went on";
    assertFinalTrace(expected, expected);
  }

  @Test
  void theWaitForABodyThatOnlyComputesEndsToo() {
    Caller caller = new Caller();

    caller.call(() -> launch(() -> {
      trace.add(caller.observe());
      caller.outlast();
      trace.add("outlasted");
    }));

    assertFinalTrace("waited", "outlasted");
  }

  @Test
  void aBodyThatIsItselfWaitingForANestedOneDoesNotEndTheWait() {
    BuilderForm builder = bridge.all(BuilderForm.class).get(0);
    Publisher<Integer> computing = idioms.hide(builder.of(() -> {
      long end =
          System.nanoTime() + ofMillis(50).toNanos(); // Many times the wait for a blocked one.
      while (System.nanoTime() - end < 0) {
        Thread.onSpinWait();
      }
      return RESULT;
    }));

    subscribeTo(builder, () -> bridge.all(AwaitForm.class).get(0).await(computing));

    trace.assertIs("onComplete");
  }

  @OnEach
  void aStreamItemDoesNotWaitForItsReader(IteratorForm form) {
    Source source = Source.manual();
    Caller caller = new Caller();
    launchUntilSuspended(() -> {
      try (AsyncIterator<Integer> items = form.open(source, ledger)) {
        items.next();
        trace.add(caller.observe());
      }
    });

    caller.call(source::emit);

    assertFinalTrace("suspended", "went on");
  }

  @OnEach(with = Trait.BACKPRESSURE)
  void aRequestDoesNotWaitForTheEmitter(StreamBuilder builder) {
    Caller caller = new Caller();
    Producer<Integer> producer = out -> {
      traceOnceSuspended("suspended");
      out.emit(1);
      trace.add(caller.observe());
    };
    Probe probe = subscribe(builder.of(producer), 0);
    trace.blockUntil("suspended");

    caller.call(() -> probe.request(1));

    assertFinalTrace("suspended", "went on", "onComplete");
  }

  @OnEach
  void aCancelDoesNotWaitForTheCleanUp(BuilderForm builder) {
    Caller caller = new Caller();
    Probe probe = subscribeTo(builder, () -> {
      try {
        traceOnceSuspended("suspended");
        hang();
      } finally {
        trace.add(caller.observe());
      }
    });
    trace.blockUntil("suspended");

    caller.call(probe::cancel);

    assertFinalTrace("suspended", "went on");
  }

  private Integer traceAfterEightYields(String event) {
    for (int i = 0; i < 8; i++) {
      sleep(Duration.ZERO);
    }
    trace.add(event);
    return RESULT;
  }

  private void outlastInSlices(Caller caller) {
    traceAfterEightYields("slices");
    sleep(Duration.ZERO);
    caller.outlast();
  }

  /** Runs a story so often that a wait of a second in each would exhaust the patience. */
  private static void assertNeverWaitsLong(Consumer<Caller> story) {
    assertTimeout(Steps.PATIENCE, () -> {
      for (int i = 0; i < ROUNDS; i++) {
        story.accept(new Caller());
      }
    });
  }

  private void launchUntilSuspended(Coroutine.OfVoid body) {
    launch(() -> {
      traceOnceSuspended("suspended");
      body.await();
    });
    trace.blockUntil("suspended");
  }
}
