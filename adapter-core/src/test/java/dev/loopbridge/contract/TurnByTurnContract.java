package dev.loopbridge.contract;

import static dev.loopbridge.Async.asCompleted;
import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.gatherSettled;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.contract.Steps.turns;
import static dev.loopbridge.contract.Trait.DISCARDS;
import static dev.loopbridge.contract.Trait.EACH;
import static java.time.Duration.ofDays;

import dev.loopbridge.AsyncConsumer;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Outcome;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.FutureForm;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * A result takes several turns to travel from its source to the user. These tests cancel in each of
 * those turns, and count the result exactly once.
 */
abstract class TurnByTurnContract extends BridgeFixture {
  private static final int LONGEST_JOURNEY = 6;

  /** The ways to read a future. */
  enum Reading {
    AWAIT,
    GATHER,
    NESTED_GATHER,
    GATHER_SETTLED,
    ZIP,
    RACE,
    WAIT_FOR,
    SHIELD,
    SHIELDED_GATHER,
    AS_COMPLETED;

    <T> Object read(Future<T> future) throws Exception {
      Coroutine<T> endless = () -> await(EventLoop.current().<T>createFuture());
      return switch (this) {
        case AWAIT -> await(future);
        case GATHER -> await(gather(future)).get(0);
        case NESTED_GATHER -> await(gather(gather(future))).get(0).get(0);
        case GATHER_SETTLED -> unwrap(await(gatherSettled(future)).get(0));
        case ZIP -> zip(future, () -> null, (value, other) -> value);
        case RACE -> race(future, endless);
        case WAIT_FOR -> waitFor(future, ofDays(1));
        case SHIELD -> await(shield(future));
        case SHIELDED_GATHER -> await(shield(gather(future))).get(0);
        case AS_COMPLETED -> await(asCompleted(List.of(future)).next());
      };
    }

    private static Object unwrap(Outcome<?> outcome) throws Exception {
      if (outcome instanceof Outcome.Failure<?> failed) {
        throw (Exception) failed.error();
      }
      return ((Outcome.Success<?>) outcome).value();
    }
  }

  TurnByTurnContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach(with = DISCARDS)
  void anAwaitedItemIsDeliveredOrDiscarded(AwaitForm form) {
    assertItemIsCountedOnce(source -> form.await(source, ledger));
  }

  @OnEach(with = DISCARDS, needsDiscardHook = true)
  void theValueOfAFutureIsDeliveredOrDiscarded(FutureForm form, Reading reading) {
    assertItemIsCountedOnce(source -> ledger.deliver((Integer) reading.read(form.start(source))));
  }

  @OnEach
  void anAwaitedFailureIsThrownSignalledOrReported(AwaitForm form) {
    boolean buffers = form.is(EACH);
    assertFailureIsCountedOnce(form::await, buffers);
  }

  @OnEach
  void theFailureOfAFutureIsThrownSignalledOrReported(FutureForm form, Reading reading) {
    assertFailureIsCountedOnce(source -> reading.read(form.start(source)), false);
  }

  private void assertItemIsCountedOnce(AsyncConsumer<Source> reader) {
    for (int delay = 0; delay <= LONGEST_JOURNEY; delay++) {
      for (boolean bySubscriber : List.of(false, true)) {
        ledger = new Ledger();

        signalThenCancel(reader, Source::emitAndComplete, delay, bySubscriber);

        ledger.assertAccountsFor(() -> 1);
      }
    }
  }

  /** A failure that is still in a buffer when the subscriber cancels may go to the DEBUG log. */
  private void assertFailureIsCountedOnce(AsyncConsumer<Source> reader, boolean buffers) {
    for (int delay = 0; delay <= LONGEST_JOURNEY; delay++) {
      for (boolean bySubscriber : List.of(false, true)) {
        IOException sent = new IOException("delay " + delay + ", by subscriber: " + bySubscriber);
        Journal<Throwable> seen = new Journal<>();
        AsyncConsumer<Source> catching = source -> {
          try {
            reader.accept(source);
          } catch (IOException thrown) {
            seen.add(thrown);
          }
        };

        Probe probe = signalThenCancel(catching, source -> source.fail(sent), delay, bySubscriber);

        if (!bySubscriber) {
          probe.blockUntilEnded().ifPresent(seen::add);
        }
        if (!seen.entries().isEmpty()) {
          seen.assertIs(sent);
        } else if (!(buffers && bySubscriber && debugged.entries().contains(sent))) {
          assertReportedOnce(sent);
        }
      }
    }
  }

  /** Cancels the reading task, or the whole subscription, {@code delay} turns after the signal. */
  private Probe signalThenCancel(
      AsyncConsumer<Source> reader, Consumer<Source> signal, int delay, boolean bySubscriber) {
    CompletableFuture<Probe> subscriber = new CompletableFuture<>();
    Gate cancelled = new Gate();
    Probe probe = launch(() -> {
      Probe self = await(subscriber);
      Source source = Source.manual();
      Task<Void> task = createTask(() -> reader.accept(source));
      turns();
      signal.accept(source);
      for (int turn = 0; turn < delay; turn++) {
        sleep(Duration.ZERO);
      }
      if (bySubscriber) {
        self.cancel();
      } else {
        task.cancel();
      }
      cancelled.open();
    });
    subscriber.complete(probe);
    cancelled.block();
    blockUntilNoTaskIsLive();
    return probe;
  }
}
