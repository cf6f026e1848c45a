package dev.loopbridge.stress;

import static dev.loopbridge.Async.createTask;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Producer;
import dev.loopbridge.Promise;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.LoopBuilder;
import dev.loopbridge.contract.Form.StreamBuilder;
import dev.loopbridge.contract.Form.View;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.contract.Trait;
import dev.loopbridge.stress.Round.Stop;
import dev.loopbridge.sync.AsyncEvent;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;

/** A subscription to a body or a future is stopped, or given demand, just as it has a signal. */
abstract class BuilderRaces extends RaceFixture {
  private static final String CANCELLED = "CancellationException";

  private final List<BuilderForm> builders = forms(BuilderForm.class, form -> true);

  BuilderRaces(Bridge bridge) {
    super(bridge);
  }

  @Test
  void cancelAgainstResult() {
    play(round -> {
      BuilderForm form = round.oneOf(builders);
      Stop stop = round.anyStop();
      Runnable toTheLine = startBody(round, form, 1, () -> 1);
      return new Script(
          () -> {
            toTheLine.run();
            round.stop(stop);
          },
          () -> {
            String signal = round.settle(stop);
            assertThat(signal).isIn("complete", CANCELLED, "none");
            round.assertAccountsFor(form, 1);
            // Once cancelled, an operator of RxJava's may drop the item and pass on the completion.
            if (signal.equals("complete") && stop != Stop.SUBSCRIBER) {
              assertEquals(carried(form, 1), round.probe.items.entries());
            }
            return signal;
          });
    });
  }

  @Test
  void cancelAgainstFailure() {
    play(round -> {
      BuilderForm form = round.oneOf(builders);
      Stop stop = round.anyStop();
      Coroutine<Integer> failing = () -> Steps.raise(round.failure);
      Runnable toTheLine = startBody(round, form, 1, failing);
      return new Script(
          () -> {
            toTheLine.run();
            round.stop(stop);
          },
          () -> {
            assertThat(round.settle(stop)).isIn("Tracer", CANCELLED, "none");
            return round.failure.assertOneFateOf("delivered", "reported");
          });
    });
  }

  @Test
  void requestAgainstResult() {
    play(round -> {
      BuilderForm form = round.oneOf(builders);
      Runnable toTheLine = startBody(round, form, 0, () -> 1);
      return new Script(
          () -> {
            toTheLine.run();
            round.probe.request(1);
          },
          () -> {
            assertEquals(carried(form, 1), round.probe.completion());
            round.assertAccountsFor(form, 1);
            return round.lastSignal();
          });
    });
  }

  @Test
  void cancelAgainstRequestForAHeldValue() {
    List<BuilderForm> holding = forms(BuilderForm.class, form -> form.is(Trait.BACKPRESSURE));
    play(round -> {
      BuilderForm form = round.oneOf(holding);
      round.subscribe(form.of(round.watched(() -> 1)), 0);
      return new Script(
          () -> {
            round.blockUntilStarted();
            round.race(() -> round.probe.request(1), round.probe::cancel);
          },
          () -> {
            round.settle(Stop.SUBSCRIBER);
            round.assertAccountsFor(form, 1);
            return round.probe.items.entries().isEmpty() ? "cancel first" : "request first";
          });
    });
  }

  @Test
  void cancelAgainstRequestsForTwoEmitters() {
    List<StreamBuilder> streams = forms(StreamBuilder.class, form -> form.is(Trait.BACKPRESSURE));
    play(round -> {
      StreamBuilder form = round.oneOf(streams);
      Stop stop = round.anyStop();
      int requests = round.random.nextInt(1, 8);
      AtomicInteger produced = new AtomicInteger();
      Producer<Integer> endless = out -> {
        while (true) {
          out.emit(produced.incrementAndGet());
        }
      };
      Producer<Integer> twice = out -> round
          .watched(() -> {
            createTask(() -> endless.produce(out));
            endless.produce(out);
            return null;
          })
          .await();
      round.subscribe(form.of(twice), 0);
      return new Script(
          () -> {
            round.blockUntilStarted();
            round.race(
                () -> IntStream.range(0, requests).forEach(i -> round.probe.request(1)),
                () -> round.stop(stop));
          },
          () -> {
            assertEquals(stop == Stop.SUBSCRIBER ? "none" : CANCELLED, round.settle(stop));
            round.assertAccountsFor(form, produced.get());
            assertThat(round.probe.items.entries()).hasSizeLessThanOrEqualTo(requests);
            return round.probe.items.entries().isEmpty() ? "cancel first" : "request first";
          });
    });
  }

  @Test
  void cancelAgainstTheFailureOfAViewedFuture() {
    // The others read the future in a body of their own, as in cancelAgainstFailure.
    List<View> views = forms(View.class, form -> !form.is(Trait.MANY));
    play(round -> {
      EventLoop loop = EventLoop.create();
      loop.setExceptionHandler(this::report);
      Promise<Integer> promise = loop.createFuture();
      round.subscribe(round.oneOf(views).of(promise), 1);
      return new Script(
          () -> round.race(() -> promise.fail(round.failure), round.probe::cancel), () -> {
            loop.close();
            assertFalse(promise.isCancelled());
            assertThat(round.lastSignal()).isIn("Tracer", "none");
            return round.failure.assertOneFateOf("delivered", "reported");
          });
    });
  }

  @Test
  void loopCloseAgainstSubscribe() {
    List<LoopBuilder> shared = forms(LoopBuilder.class, form -> true);
    play(round -> {
      LoopBuilder form = round.oneOf(shared);
      EventLoop loop = EventLoop.create();
      AtomicInteger produced = new AtomicInteger();
      Publisher<Integer> publisher = form.of(loop, produced::incrementAndGet);
      return new Script(() -> round.race(() -> round.subscribe(publisher, 1), loop::close), () -> {
        round.probe.blockUntilEnded();
        String signal = round.lastSignal();
        assertThat(signal).isIn("complete", CANCELLED, "RejectedExecutionException");
        round.assertAccountsFor(form, produced.get());
        return signal;
      });
    });
  }

  /** Starts a body that ends with {@code lastAct}, and returns what lines the caller up with that. */
  private static Runnable startBody(
      Round round, BuilderForm form, long demand, Coroutine<Integer> lastAct) {
    AsyncEvent go = new AsyncEvent();
    Coroutine<Integer> body = round.watched(() -> {
      go.await();
      round.line.crossLeft();
      return lastAct.await();
    });
    round.subscribe(form.of(body), demand);
    return () -> {
      go.set();
      round.line.crossRight();
    };
  }
}
