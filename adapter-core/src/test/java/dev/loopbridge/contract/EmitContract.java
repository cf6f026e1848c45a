package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.turns;
import static dev.loopbridge.contract.Trait.BACKPRESSURE;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Output;
import dev.loopbridge.Producer;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.StreamBuilder;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/** How {@code emit} follows demand. */
abstract class EmitContract extends BridgeFixture {
  EmitContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach
  void itemsArriveInOrderBeforeTheFailure(StreamBuilder builder) {
    Probe probe = subscribe(builder.of(out -> {
      out.emit(1);
      out.emit(2);
      throw failure;
    }));

    assertSame(failure, probe.failure());
    probe.items.assertIs(1, 2);
  }

  @OnEach(with = BACKPRESSURE)
  void emitSuspendsUntilThereIsDemandAndCompletionNeedsNone(StreamBuilder builder) {
    Probe probe = subscribe(
        builder.of(out -> {
          out.emit(1);
          createTask(() -> traceLater("another task ran"));
          out.emit(2);
          trace.add("emitted");
        }),
        1);
    trace.assertBecomes("another task ran");
    probe.items.assertIs(1);

    probe.request(1);

    assertEquals(List.of(1, 2), probe.completion());
    assertFinalTrace("another task ran", "emitted", "onComplete");
  }

  @OnEach(with = BACKPRESSURE)
  void demandAddsUpWithoutOverflow(StreamBuilder builder) {
    Gate gate = new Gate();
    Probe probe = subscribe(builder.of(out -> {
      gate.suspend();
      emitUpTo(3, out);
    }));

    probe.request(Long.MAX_VALUE);
    probe.request(2);
    gate.open();

    assertEquals(List.of(1, 2, 3), probe.completion());
  }

  @OnEach
  void aSubscriberMayRequestFromOnNext(StreamBuilder builder) {
    Probe oneByOne = new Probe(1, trace) {
      @Override
      public void onNext(Integer item) {
        super.onNext(item);
        request(1);
      }
    };

    subscribe(builder.of(out -> emitUpTo(5_000, out)), oneByOne);

    assertEquals(IntStream.rangeClosed(1, 5_000).boxed().toList(), oneByOne.completion());
  }

  @OnEach
  void aSubscriberMayCancelFromOnNext(StreamBuilder builder) {
    Probe takeTwo = new Probe(Long.MAX_VALUE, trace) {
      @Override
      public void onNext(Integer item) {
        super.onNext(item);
        if (item == 2) {
          cancel();
        }
      }
    };
    Producer<Integer> producer = out -> {
      try {
        emitUpTo(5, out);
      } catch (CancelledError cancel) {
        traceLater("cleaned up");
        throw cancel;
      }
    };

    subscribe(builder.of(producer), takeTwo);

    assertFinalTrace("cleaned up");
    takeTwo.items.assertIs(1, 2);
  }

  @OnEach
  void anyTaskOfTheLoopMayEmitEvenAfterTheBodyReturned(StreamBuilder builder) {
    Probe probe = subscribe(builder.of(out -> {
      await(EventLoop.current().createTask(() -> emitUpTo(1, out)));
      createTask(() -> {
        turns();
        out.emit(2);
      });
    }));

    assertEquals(List.of(1, 2), probe.completion());
  }

  @OnEach(with = BACKPRESSURE)
  void waitingTasksGetDemandInTheOrderInWhichTheyAsked(StreamBuilder builder) {
    Producer<Integer> producer = out -> {
      List.of(1, 2, 3).forEach(item -> createTask(() -> out.emit(item)));
      traceLater("all wait");
    };
    Probe probe = subscribe(builder.of(producer), 0);
    trace.blockUntil("all wait");

    probe.request(2);
    probe.items.assertBecomes(1, 2);
    probe.request(1);

    assertEquals(List.of(1, 2, 3), probe.completion());
  }

  @OnEach(with = BACKPRESSURE)
  void demandPassesOnWhenItsWaiterIsCancelledBeforeItRuns(StreamBuilder builder) {
    Probe probe = new Probe(0, trace);
    Producer<Integer> producer = out -> {
      Task<Void> first = createTask(() -> out.emit(1));
      Task<Void> second = createTask(() -> out.emit(2));
      turns();
      probe.request(1);
      first.cancel();
      await(second);
    };

    subscribe(builder.of(producer), probe);

    assertEquals(List.of(2), probe.completion());
  }

  @OnEach(with = BACKPRESSURE)
  void aWaitForDemandCanTimeOutAndUsesNoDemand(StreamBuilder builder) {
    Probe probe = new Probe(0, trace);
    Producer<Integer> producer = out -> {
      assertThrows(TimeoutException.class, () -> withTimeout(ofMillis(1), () -> out.emit(1)));
      probe.request(1);
      out.emit(2);
    };

    subscribe(builder.of(producer), probe);

    assertEquals(List.of(2), probe.completion());
  }

  static Integer emitUpTo(int last, Output<Integer> out) {
    for (int item = 1; item <= last; item++) {
      out.emit(item);
    }
    return last;
  }
}
