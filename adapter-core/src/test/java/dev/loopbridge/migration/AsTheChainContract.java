package dev.loopbridge.migration;

import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.Coroutine;
import dev.loopbridge.TimeSource;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.IteratorForm;
import dev.loopbridge.contract.Form.StreamBuilder;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.OnEach;
import dev.loopbridge.contract.Probe;
import dev.loopbridge.contract.Source;
import dev.loopbridge.contract.Trait;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;

/** Cases in which a body must give what the chain of operators gave. */
abstract class AsTheChainContract extends BridgeFixture {
  private final Idioms idioms;

  AsTheChainContract(Bridge bridge, Idioms idioms) {
    super(bridge);
    this.idioms = idioms;
  }

  @OnEach(without = Trait.NO_VALUE)
  void flatMapOverBodiesThatNeverWaitKeepsTheOrder(BuilderForm builder) {
    Probe probe = subscribe(idioms.flatMapRange(12, i -> builder.of(() -> i)));

    assertEquals(IntStream.range(0, 12).boxed().toList(), probe.completion());
  }

  @OnEach(crossed = false)
  void aBodyThatRelaysAHotSourceGetsItsFirstItem(StreamBuilder builder, IteratorForm form) {
    Source hot = Source.manual();
    Probe probe = subscribe(builder.of(out -> form.open(hot, ledger).forEachRemaining(out::emit)));

    hot.emitAndComplete();

    assertEquals(List.of(1), probe.completion());
  }

  @OnEach
  void aCancelStopsASynchronousSourceThatEmitsNothing(AwaitForm form) {
    Gate counting = new Gate();
    Publisher<Integer> count = idioms.endlessCount(once(counting::open));
    Probe probe = new Probe(1, trace);
    Publisher<Integer> publisher = bridge.all(BuilderForm.class).get(0).of(() -> {
      try {
        return form.await(count).size();
      } finally {
        trace.add("stopped");
      }
    });
    closeAfterTest(
        idioms.onNonBlockingThread(() -> bridge.subscribe(publisher, probe, item -> {})));
    counting.block();

    probe.cancel();

    assertFinalTrace("stopped");
  }

  @Test
  void aTimeoutStopsASynchronousSourceThatEmitsNothing() {
    AwaitForm form = bridge.all(AwaitForm.class).get(0);
    Publisher<Integer> count = idioms.endlessCount(() -> {});

    assertThrows(
        TimeoutException.class, () -> run(() -> withTimeout(ofMillis(1), () -> form.await(count))));
  }

  @OnEach(with = Trait.LAST)
  void aTimeoutStopsAnEndlessSynchronousSource(AwaitForm form) {
    Source endless = Source.endless();

    assertThrows(
        TimeoutException.class,
        () -> run(() -> withTimeout(ofMillis(1), () -> form.await(endless))));

    assertEquals(1, endless.cancels());
  }

  @Test
  void aNullTimeoutIsNoLimit() throws Exception {
    Coroutine<Integer> slow = () -> {
      sleep(Duration.ofDays(10_000));
      return RESULT;
    };

    assertEquals(RESULT, run(TimeSource.virtual(), () -> withTimeout(null, slow)));
  }

  private static Runnable once(Runnable action) {
    AtomicBoolean done = new AtomicBoolean();
    return () -> {
      if (!done.getAndSet(true)) {
        action.run();
      }
    };
  }
}
