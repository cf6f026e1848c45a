package dev.loopbridge.contract;

import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.contract.Steps.hang;
import static java.time.Duration.ofSeconds;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.LoopTime;
import dev.loopbridge.TimeSource;
import dev.loopbridge.behaviour.LibraryLog;
import dev.loopbridge.contract.Form.LoopBuilder;
import java.io.IOException;
import java.util.List;
import java.util.logging.Level;
import org.junit.jupiter.api.BeforeEach;
import org.reactivestreams.Publisher;

/** Tells the story of one subscription in whole seconds of virtual time. */
abstract class TimedFixture extends BridgeFixture {
  // All of these are new for each test.
  LibraryLog warnings;
  private EventLoop loop;
  private LoopTime start;

  TimedFixture(Bridge bridge) {
    super(bridge);
  }

  @BeforeEach
  final void startTheClock() {
    warnings = closeAfterTest(LibraryLog.at(Level.WARNING));
    loop = EventLoop.create(TimeSource.virtual());
    start = loop.time();
  }

  /** Adds "{@code event} at {@code second}" to the trace. */
  final void note(String event) {
    trace.add(event + " at " + loop.time().since(start).toSeconds());
  }

  /** Subscribes to {@code body}, and adds its last signal to the trace. */
  final Probe play(Coroutine.OfVoid body) {
    Probe probe = new Probe(Long.MAX_VALUE, trace);
    return subscribe(onTheLoop(body), probe);
  }

  /** As {@link #play}, and the subscriber cancels after so many seconds. */
  final void disposeAt(int seconds, Coroutine.OfVoid body) {
    Probe probe = new Probe(Long.MAX_VALUE, trace);
    subscribe(
        onTheLoop(() -> {
          loop.callLater(ofSeconds(seconds), probe::cancel);
          body.await();
        }),
        probe);
  }

  private Publisher<Integer> onTheLoop(Coroutine.OfVoid body) {
    return bridge.all(LoopBuilder.class).get(0).of(loop, () -> {
      body.await();
      return null;
    });
  }

  /** Sleeps, and notes that {@code name} has either finished or been cancelled. */
  final Integer work(String name, int seconds) {
    try {
      sleep(ofSeconds(seconds));
    } catch (CancelledError cancel) {
      note(name + " cancelled");
      throw cancel;
    }
    note(name + " finished");
    return RESULT;
  }

  /** Waits for a cancel, and throws it after {@code cleanUp}. */
  static Integer hangThen(Coroutine.OfVoid cleanUp) throws Exception {
    try {
      return hang();
    } finally {
      cleanUp.await();
    }
  }

  static Integer failAfter(int seconds, Exception error) throws Exception {
    sleep(ofSeconds(seconds));
    throw error;
  }

  /** Returns a source that sends nothing, and notes its cancel. */
  final Source silent(String name) {
    return Source.manual().inCancel(() -> note(name + " cancelled"));
  }

  /** Returns a source that sends one item, so long after it is subscribed to. */
  final Source answerAfter(int seconds) {
    Source source = Source.manual();
    return source.inSubscribe(() -> loop.callLater(ofSeconds(seconds), source::emitAndComplete));
  }

  /**
   * Has {@code canceller} cancel {@code block} after one second, and the subscriber after two. The
   * failure with which the canceller began must not be lost to that.
   */
  final void cancelAndThenDispose(Canceller canceller, Coroutine<Integer> block) {
    Journal<Throwable> delivered = new Journal<>();
    loop.setExceptionHandler(delivered::add);
    disposeAt(2, () -> {
      List<Throwable> thrown = canceller.run(block, failure);
      thrown.stream().filter(IOException.class::isInstance).forEach(delivered::add);
    });
    blockUntilNoTaskIsLive();
    delivered.assertBecomes(canceller.needsFailure() ? new Object[] {failure} : new Object[0]);
  }

  /** Returns the bridge's plainest form of one type. */
  final <F> F first(Class<F> type) {
    return bridge.all(type).get(0);
  }

  /** Asserts that these values went to the discard hook, if the library has one, and no others. */
  final void assertDiscarded(Object... values) {
    blockUntilNoTaskIsLive();
    ledger.discarded.assertBecomes(bridge.hasDiscardHook() ? values : new Object[0]);
  }
}
