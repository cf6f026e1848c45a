package dev.loopbridge.stress;

import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.Form;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.IteratorForm;
import dev.loopbridge.contract.Form.LoopBuilder;
import dev.loopbridge.contract.Source;
import dev.loopbridge.contract.Trait;
import dev.loopbridge.stress.Round.Stop;
import dev.loopbridge.sync.AsyncEvent;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** A task that awaits a source is stopped from one thread while something happens on another. */
abstract class AwaitRaces extends RaceFixture {
  private static final String CANCELLED = "CancellationException";

  private final List<AwaitForm> awaits = forms(AwaitForm.class, form -> true);
  private final LoopBuilder builder = bridge.all(LoopBuilder.class).get(0);

  AwaitRaces(Bridge bridge) {
    super(bridge);
  }

  @Test
  void cancelAgainstValue() {
    play(round -> {
      AwaitForm form = round.oneOf(awaits);
      Stop stop = round.anyStop();
      Source source = Source.manual();
      CountDownLatch asked = startAwaiting(round, form, source);
      return new Script(
          () -> {
            StartLine.blockOn(asked, "a request");
            round.race(source::emitAndComplete, () -> round.stop(stop));
          },
          () -> {
            String signal = round.settle(stop);
            assertThat(signal).isIn("complete", CANCELLED, "none");
            assertWellTreated(round, form, source);
            if (signal.equals("complete")) {
              assertEquals(carried(form, 1), round.ledger.delivered.entries());
            }
            return signal;
          });
    });
  }

  @Test
  void cancelAgainstError() {
    // RxJava's own buffer drops an error that it holds when it is cancelled.
    List<AwaitForm> direct = forms(AwaitForm.class, form -> !form.name().contains("BUFFER"));
    play(round -> {
      AwaitForm form = round.oneOf(direct);
      Stop stop = round.anyStop();
      boolean itemFirst = !form.is(Trait.FIRST) && round.random.nextBoolean();
      Source source = Source.manual();
      CountDownLatch asked = startAwaiting(round, form, source);
      return new Script(
          () -> {
            StartLine.blockOn(asked, "a request");
            if (itemFirst) {
              source.emit();
            }
            round.race(() -> source.fail(round.failure), () -> round.stop(stop));
          },
          () -> {
            assertThat(round.settle(stop)).isIn("Tracer", CANCELLED, "none");
            assertWellTreated(round, form, source);
            return round.failure.assertOneFateOf("delivered", "reported", "logged");
          });
    });
  }

  @Test
  void cancelAgainstRequest() {
    List<IteratorForm> iterators = forms(IteratorForm.class, form -> form.is(Trait.BACKPRESSURE));
    play(round -> {
      IteratorForm form = round.oneOf(iterators);
      Stop stop = round.anyStop();
      // Reading this many items makes the iterator ask for more.
      int enough = form.prefetch() - form.prefetch() / 4;
      Source source = Source.openAfter(form.prefetch() + 4);
      if (round.random.nextBoolean()) {
        source.on(helper);
      }
      AsyncEvent go = new AsyncEvent();
      start(round, () -> {
        AsyncIterator<Integer> items = form.open(source, round.ledger);
        for (int read = 0; read < enough; read++) {
          round.ledger.deliver(items.next());
        }
        go.await();
        round.line.crossLeft();
        items.forEachRemaining(round.ledger::deliver);
      });
      return new Script(() -> stopAtTheLine(round, go, stop), () -> {
        String signal = round.settle(stop);
        drainHelper();
        assertEquals(stop == Stop.SUBSCRIBER ? "none" : CANCELLED, signal);
        assertEquals(1, source.cancels(), "cancels");
        assertWellTreated(round, form, source);
        return source.requested() > form.prefetch() ? "request first" : "cancel first";
      });
    });
  }

  @Test
  void cancelAgainstTimeout() {
    play(round -> {
      AwaitForm form = round.oneOf(awaits);
      Stop stop = round.anyStop();
      Duration limit = Duration.ofNanos(round.random.nextLong(1L << round.random.nextInt(16)));
      boolean completes = round.random.nextBoolean();
      Source source = completes ? Source.of(1).on(helper) : Source.openAfter(1);
      AtomicBoolean timedOut = new AtomicBoolean();
      AsyncEvent go = new AsyncEvent();
      start(round, () -> {
        go.await();
        round.line.crossLeft();
        try {
          withTimeout(limit, () -> form.await(source, round.ledger));
        } catch (TimeoutException e) {
          timedOut.set(true);
          throw round.failure;
        }
      });
      return new Script(() -> stopAtTheLine(round, go, stop), () -> {
        String signal = round.settle(stop);
        drainHelper();
        assertThat(signal).isIn("complete", "Tracer", CANCELLED, "none");
        if (!completes) {
          assertEquals(source.subscriptions(), source.cancels(), "cancels");
        }
        assertWellTreated(round, form, source);
        return timedOut.get()
            ? "timeout " + round.failure.assertOneFateOf("delivered", "reported")
            : signal;
      });
    });
  }

  @Test
  void cancelAgainstLoopClose() {
    List<AwaitForm> patient = forms(AwaitForm.class, form -> !form.is(Trait.FIRST));
    play(round -> {
      AwaitForm form = round.oneOf(patient);
      Stop stop = round.oneOf(List.of(Stop.SUBSCRIBER, Stop.TASK));
      CountDownLatch asked = new CountDownLatch(1);
      Source source = Source.openAfter(1).inRequest(asked::countDown);
      AtomicBoolean cleanedUp = new AtomicBoolean();
      start(round, () -> {
        try {
          form.await(source, round.ledger);
        } finally {
          sleep(Duration.ZERO);
          cleanedUp.set(true);
        }
      });
      return new Script(
          () -> {
            StartLine.blockOn(asked, "a request");
            round.race(() -> round.stop(stop), () -> round.stop(Stop.LOOP));
          },
          () -> {
            String signal = round.settle(stop);
            assertThat(signal).isIn(CANCELLED, "none");
            assertEquals(1, source.cancels(), "cancels");
            assertWellTreated(round, form, source);
            // Both are owners' cancels, of which a task sees one. A plain cancel is a second.
            assertTrue(cleanedUp.get() || stop == Stop.TASK, "The clean-up was cancelled too");
            return signal;
          });
    });
  }

  private void start(Round round, Coroutine.OfVoid body) {
    Coroutine<Integer> watched = round.watched(() -> {
      body.await();
      return null;
    });
    round.subscribe(builder.of(EventLoop.create(), watched), 1);
  }

  /** Returns a latch that opens when {@code source} may signal. */
  private CountDownLatch startAwaiting(Round round, AwaitForm form, Source source) {
    CountDownLatch asked = new CountDownLatch(1);
    source.on(drain -> {
      drain.run();
      asked.countDown();
    });
    start(round, () -> form.await(source, round.ledger));
    return asked;
  }

  private static void stopAtTheLine(Round round, AsyncEvent go, Stop stop) {
    go.set();
    round.line.crossRight();
    round.stop(stop);
  }

  private void drainHelper() {
    CompletableFuture.runAsync(() -> {}, helper).join();
  }

  private static void assertWellTreated(Round round, Form form, Source source) {
    round.assertAccountsFor(form, source.sent());
    assertThat(source.cancels()).as("cancels").isLessThanOrEqualTo(1);
    // For the other types, it is an operator of the test's that requests.
    assertFalse(form.is(Trait.BACKPRESSURE) && source.overlapped(), "§2.7: calls overlapped");
  }
}
