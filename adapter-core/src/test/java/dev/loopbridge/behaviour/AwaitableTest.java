package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.asCompleted;
import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.currentTask;
import static dev.loopbridge.Async.ensureFuture;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.gatherSettled;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.zip;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.Async;
import dev.loopbridge.Awaitable;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Handle;
import dev.loopbridge.Outcome;
import dev.loopbridge.Promise;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Journal;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** Awaitables that a user writes. */
class AwaitableTest extends CoreFixture {
  /** Rings after some seconds, through a callback. */
  private record Alarm(int seconds, Journal<String> trace) implements Awaitable<Integer> {
    @Override
    public Integer await() throws Exception {
      EventLoop loop = EventLoop.current();
      Promise<Integer> rung = loop.createFuture();
      Handle timer = loop.callLater(ofSeconds(seconds), () -> rung.complete(seconds));
      try {
        return rung.await();
      } finally {
        trace.add(timer.cancel() ? "called off " + seconds : "rang " + seconds);
      }
    }
  }

  @Test
  void awaitAndWaitForRunItInTheCallersTask() throws Exception {
    Awaitable<Task<?>> whoRunsMe = Async::currentTask;

    virtually(() -> {
      assertSame(currentTask(), await(whoRunsMe));
      assertSame(currentTask(), waitFor(whoRunsMe, ofSeconds(1)));
    });
  }

  @Test
  void ensureFutureStartsItAsATaskAndReturnsAFutureAsItIs() throws Exception {
    virtually(() -> {
      Future<Integer> future = ensureFuture(alarm(1));

      assertInstanceOf(Task.class, future);
      assertSame(future, ensureFuture(future));
      assertEquals(1, await(future));
    });
  }

  @Test
  void everyCombinatorTakesIt() throws Exception {
    virtually(() -> {
      assertEquals(List.of(2, 1), await(gather(alarm(2), alarm(1))));
      assertEquals(List.of(new Outcome.Success<>(1)), await(gatherSettled(alarm(1))));
      assertEquals(3, zip(alarm(2), alarm(1), Integer::sum));
      assertEquals(1, race(alarm(2), alarm(1)));
      assertEquals(1, await(shield(alarm(1))));
      assertEquals(1, asCompleted(List.of(alarm(2), alarm(1))).next().result());
      assertClockAt(8);
    });
  }

  @Test
  void aTimeoutReachesWhatItAwaits() throws Exception {
    virtually(() -> assertThrows(TimeoutException.class, () -> waitFor(alarm(9), ofSeconds(1))));

    trace.assertIs("called off 9");
  }

  @Test
  void eachUseRunsItAnew() throws Exception {
    Alarm alarm = alarm(1);

    virtually(() -> {
      await(alarm);
      await(gather(alarm, alarm));
    });

    trace.assertIs("rang 1", "rang 1", "rang 1");
  }

  private Alarm alarm(int seconds) {
    return new Alarm(seconds, trace);
  }
}
