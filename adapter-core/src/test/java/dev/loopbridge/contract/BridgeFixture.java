package dev.loopbridge.contract;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.contract.Steps.turns;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.TimeSource;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.LoopBuilder;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.reactivestreams.Publisher;

/**
 * A {@link Fixture} that also watches the error hook of one bridge's library, and fails any test in
 * which a {@link Probe} saw the protocol broken.
 */
public abstract class BridgeFixture extends Fixture {
  protected final Bridge bridge;

  // Both are new for each test.
  protected Ledger ledger;
  private Journal<Probe> probes;

  protected BridgeFixture(Bridge bridge) {
    this.bridge = bridge;
  }

  @BeforeEach
  protected final void watchTheBridge() {
    ledger = new Ledger();
    probes = new Journal<>();
    closeAfterTest(bridge.captureErrors(reported::add));
    afterTest(() -> probes.entries().forEach(Probe::cancel));
    afterTest(() -> probes.entries().forEach(Probe::assertNoBreach));
  }

  /** Subscribes with unbounded demand. */
  protected final Probe subscribe(Publisher<Integer> publisher) {
    return subscribe(publisher, Long.MAX_VALUE);
  }

  /** Subscribes a probe whose terminal signal goes to the trace. */
  protected final Probe subscribe(Publisher<Integer> publisher, long demand) {
    return subscribe(publisher, new Probe(demand, trace));
  }

  /** Subscribes {@code probe}, with the ledger as its discard hook. */
  protected final Probe subscribe(Publisher<Integer> publisher, Probe probe) {
    bridge.subscribe(publisher, probe, ledger::discard);
    probes.add(probe);
    return probe;
  }

  /** Subscribes to {@code body} on {@code loop}, and keeps the terminal signal out of the trace. */
  protected final Probe launch(EventLoop loop, Coroutine.OfVoid body) {
    LoopBuilder builder = bridge.all(LoopBuilder.class).get(0);
    Publisher<Integer> publisher = builder.of(loop, () -> {
      body.await();
      return null;
    });
    return subscribe(publisher, new Probe(Long.MAX_VALUE, new Journal<>()));
  }

  protected final Probe launch(Coroutine.OfVoid body) {
    return launch(EventLoop.create(), body);
  }

  /** Runs {@code body} as a subscription on virtual time, and blocks until that has completed. */
  protected final void inSubscription(Coroutine.OfVoid body) {
    launch(EventLoop.create(TimeSource.virtual()), body).completion();
  }

  /** Starts a task that awaits {@code source} into the ledger, and lets it get as far as it can. */
  protected final Task<Void> startAwaiting(AwaitForm form, Publisher<Integer> source) {
    Task<Void> task = createTask(() -> form.await(source, ledger));
    turns();
    return task;
  }

  /** A body that adds "finished" to the trace some turns after the gate has opened. */
  protected final Integer finishAfter(Gate gate) throws Exception {
    gate.suspend();
    return traceLater("finished");
  }

  /** Subscribes to a body that does {@code work} and then returns a result. */
  protected final Probe subscribeTo(BuilderForm builder, Coroutine.OfVoid work) {
    return subscribe(builder.of(() -> {
      work.await();
      return RESULT;
    }));
  }

  /** What {@code form} passes on when it is given {@code item}. */
  protected static List<Integer> carried(Form form, Integer item) {
    return form.is(Trait.NO_VALUE) ? List.of() : List.of(item);
  }
}
