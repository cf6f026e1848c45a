package dev.loopbridge.migration;

import static dev.loopbridge.Async.uncancellable;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Producer;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.StreamBuilder;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.OnEach;
import dev.loopbridge.contract.Probe;
import dev.loopbridge.contract.Trait;

/** That what a subscriber's {@code onNext} throws is signalled or reported, once. */
abstract class ThrowingSubscriberContract extends BridgeFixture {
  private final RuntimeException broken = new IllegalStateException("onNext");

  private final Idioms idioms;

  ThrowingSubscriberContract(Bridge bridge, Idioms idioms) {
    super(bridge);
    this.idioms = idioms;
  }

  @OnEach(without = Trait.NO_VALUE)
  void anExceptionBehindRefCountIsReported(BuilderForm builder) {
    subscribe(idioms.refCount(builder.of(() -> RESULT)), new Throwing());

    assertReportedOnce(broken);
    assertFinalTrace();
  }

  @OnEach(without = Trait.NO_VALUE)
  void anExceptionOfAPlainSubscriberIsReported(BuilderForm builder) {
    builder.of(() -> RESULT).subscribe(new Throwing());

    assertReportedOnce(broken);
    assertFinalTrace();
  }

  @OnEach
  void anExceptionBehindAnOperatorIsReportedAndStillEndsTheSubscription(StreamBuilder builder) {
    Producer<Integer> producer = out -> {
      out.emit(1);
      hangThenTrace("cleaned up");
    };

    Throwable signal =
        subscribe(idioms.hide(builder.of(producer)), new Throwing()).failure();

    assertReportedOnce(broken);
    assertTrue(signal.getMessage().contains(broken + ", which has been reported"));
    assertFinalTrace("cleaned up", "onError");
  }

  @OnEach
  void anExceptionIsReportedIfTheSubscriberCancelsBeforeItCanBeSignalled(StreamBuilder builder) {
    Gate cleanUp = new Gate();
    Producer<Integer> producer = out -> {
      out.emit(1);
      uncancellable(cleanUp::suspend);
    };
    Probe probe = subscribe(builder.of(producer), new Throwing());
    cleanUp.blockUntilReached();

    probe.cancel();
    cleanUp.open();

    assertReportedOnce(broken);
    assertFinalTrace();
  }

  private final class Throwing extends Probe {
    Throwing() {
      super(Long.MAX_VALUE, trace);
    }

    @Override
    public void onNext(Integer item) {
      throw broken;
    }
  }
}
