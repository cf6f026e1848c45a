package dev.loopbridge.stress;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.hang;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.LoopBuilder;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.contract.OnEach;
import dev.loopbridge.contract.Probe;
import dev.loopbridge.contract.Source;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.contract.Trait;
import dev.loopbridge.sync.AsyncEvent;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Whatever befalls one subscription, its loop goes on serving the others. */
abstract class BridgeFaults extends BridgeFixture {
  /** The calls in which a source can throw instead of signalling. */
  enum SourceCall {
    SUBSCRIBE,
    REQUEST
  }

  /** The signals in which a subscriber can throw. */
  enum SubscriberCall {
    ON_NEXT,
    ON_COMPLETE,
    ON_ERROR
  }

  // All are new for each test.
  private ScarceThreads threads;
  private EventLoop loop;
  private AsyncEvent afterwards;
  private Probe bystander;
  /** Both libraries treat this as fatal, and throw it where they would signal another. */
  private Error fatal;

  BridgeFaults(Bridge bridge) {
    super(bridge);
  }

  @BeforeEach
  final void startABystander() {
    fatal = new NoClassDefFoundError("fatal");
    threads = new ScarceThreads();
    loop = threads.newLoop();
    afterwards = new AsyncEvent();
    CountDownLatch started = new CountDownLatch(1);
    bystander = launch(loop, () -> {
      started.countDown();
      afterwards.await();
    });
    StartLine.blockOn(started, "the bystander");
  }

  @AfterEach
  final void theBystanderIsStillServed() {
    afterwards.set();
    bystander.completion();
  }

  @OnEach
  void aBodyWhoseThreadCannotStartSignalsThat(LoopBuilder form) {
    threads.exhaust();

    threads.assertIsTheFailureOfATask(subscribe(form.of(loop, () -> RESULT)).failure());
  }

  @OnEach
  void anErrorFromABodyIsSignalled(LoopBuilder form) {
    Probe probe = subscribe(form.of(loop, () -> {
      throw fatal;
    }));

    assertSame(fatal, probe.failure());
  }

  @OnEach
  void anErrorThatASourceThrowsIsThrownByTheAwait(AwaitForm form, SourceCall call) {
    Source source = call == SourceCall.SUBSCRIBE
        ? Source.of(1).inSubscribe(throwing(fatal))
        : Source.of(1).inRequest(throwing(fatal));

    launch(loop, () -> assertThrowsSame(fatal, () -> form.await(source))).completion();
  }

  @OnEach
  void anErrorFromASourcesCancelIsReportedAndTheTaskStillEnds(AwaitForm form) {
    Source source = Source.manual().inCancel(throwing(fatal));
    Probe probe = launch(loop, () -> {
      traceOnceSuspended("suspended");
      try {
        form.await(source);
      } finally {
        trace.add("ended");
      }
    });
    trace.blockUntil("suspended");

    probe.cancel();

    assertReportedOnce(fatal);
    trace.blockUntil("ended");
  }

  @OnEach(without = Trait.NO_VALUE)
  void anErrorFromASubscriberIsSignalledOrReported(LoopBuilder form, SubscriberCall call) {
    Probe probe = new Probe(1, trace) {
      @Override
      public void onNext(Integer item) {
        failIf(SubscriberCall.ON_NEXT);
      }

      @Override
      public void onComplete() {
        failIf(SubscriberCall.ON_COMPLETE);
      }

      @Override
      public void onError(Throwable error) {
        failIf(SubscriberCall.ON_ERROR);
        if (!(error instanceof IllegalStateException)) { // The stand-in for one that was reported.
          reported.add(error);
        }
      }

      private void failIf(SubscriberCall now) {
        if (now == call) {
          throw fatal;
        }
      }
    };

    subscribe(
        form.of(loop, () -> call == SubscriberCall.ON_ERROR ? Steps.raise(failure) : RESULT),
        probe);

    assertReportedOnce(fatal);
  }

  @OnEach
  void aBodysInterruptDoesNotReachTheLastSignal(LoopBuilder form) {
    Probe probe = new Probe(1, trace) {
      @Override
      public void onError(Throwable error) {
        trace.add("interrupted: " + Thread.currentThread().isInterrupted());
      }
    };

    Coroutine<Integer> interrupted = () -> {
      Thread.currentThread().interrupt();
      throw failure;
    };
    subscribe(form.of(loop, interrupted), probe);

    trace.assertBecomes("interrupted: false");
  }

  @Test
  void aSubscribersCancelReachesTheEndOfALongChainOfTasks() throws Exception {
    cancelChain(new Chain(Sizes.tasks(20_000, 200), rest -> createTask(rest).await()));
  }

  @Test
  void aSubscribersCancelReachesTheEndOfALongChainOfSubscriptions() throws Exception {
    BuilderForm builder = bridge.all(BuilderForm.class).get(0);
    AwaitForm form = bridge.all(AwaitForm.class).get(0);

    cancelChain(
        new Chain(Sizes.tasks(5_000, 200), rest -> form.await(builder.of(rest)).get(0)));
  }

  private void cancelChain(Chain chain) throws Exception {
    Probe probe = launch(loop, chain::run);
    loop.runUntilComplete(chain.built);

    probe.cancel();

    chain.blockUntilUnwound();
  }

  @Test
  void closingALoopUnderAStreamOfSubscriptionsEndsEachOfThemOnce() {
    EventLoop closing = EventLoop.create();
    Journal<Probe> arrivals = new Journal<>();
    AtomicInteger running = new AtomicInteger();
    Coroutine<Integer> body = () -> {
      running.incrementAndGet();
      try {
        return hang();
      } finally {
        sleep(Duration.ZERO);
        running.decrementAndGet();
      }
    };
    List<LoopBuilder> forms = bridge.all(LoopBuilder.class);
    for (LoopBuilder form : forms) {
      Steps.startThread(() -> {
        Probe probe;
        do {
          probe = subscribe(form.of(closing, body), new Probe(1, new Journal<>()));
          arrivals.add(probe);
          LockSupport.parkNanos(1);
        } while (!probe.hasEnded());
        trace.add("stopped");
      });
    }
    arrivals.blockUntil("a crowd", all -> all.size() > 100);

    closing.close();

    assertEquals(0, running.get());
    trace.blockUntil("the last arrival", all -> all.size() == forms.size());
    assertThat(arrivals.entries())
        .extracting(Probe::failure)
        .hasOnlyElementsOfTypes(CancellationException.class, RejectedExecutionException.class)
        .hasAtLeastOneElementOfType(CancellationException.class);
  }

  static Runnable throwing(Error error) {
    return () -> {
      throw error;
    };
  }
}
