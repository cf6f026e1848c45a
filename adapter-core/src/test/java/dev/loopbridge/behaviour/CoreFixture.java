package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.LoopTime;
import dev.loopbridge.Task;
import dev.loopbridge.TimeSource;
import dev.loopbridge.contract.Fixture;
import dev.loopbridge.contract.Steps;

/** Tells a test in whole seconds of virtual time. */
abstract class CoreFixture extends Fixture {
  private LoopTime start;

  /** Runs {@code body} as the main task, on virtual time. */
  final void virtually(Coroutine.OfVoid body) throws Exception {
    run(TimeSource.virtual(), () -> {
      start = EventLoop.current().time();
      body.await();
    });
  }

  /** Asserts how long the body of {@link #virtually} has been running. */
  final void assertClockAt(int seconds) {
    assertEquals(ofSeconds(seconds), EventLoop.current().time().since(start));
  }

  /** Returns a loop on real time that is closed after the test. */
  final EventLoop newLoop() {
    return closeAfterTest(EventLoop.create());
  }

  static <T> Coroutine<T> valueAfter(int seconds, T value) {
    return () -> {
      sleep(ofSeconds(seconds));
      return value;
    };
  }

  static <T> Coroutine<T> failureAfter(int seconds, Exception error) {
    return () -> {
      sleep(ofSeconds(seconds));
      throw error;
    };
  }

  /** A body that waits for a cancel, and adds {@code event} to the trace a second after it. */
  final Coroutine<Integer> slowCleanUp(String event) {
    return () -> {
      try {
        return hang();
      } finally {
        sleep(ofSeconds(1));
        trace.add(event);
      }
    };
  }

  /** A body that waits for a cancel, and answers it with {@code error}. */
  static Coroutine<Integer> failingCleanUp(Exception error) {
    return () -> {
      assertThrows(CancelledError.class, Steps::hang);
      throw error;
    };
  }

  /** Starts {@code body}, and returns when it has got as far as it can without the clock moving. */
  static <T> Task<T> started(Coroutine<T> body) {
    Task<T> task = createTask(body);
    turns();
    return task;
  }

  /** Starts {@code body} on {@code loop}, and blocks until it has first suspended or ended. */
  static <T> Task<T> startedOn(EventLoop loop, Coroutine<T> body) throws Exception {
    Task<T> task = loop.createTask(body);
    drain(loop);
    return task;
  }

  /** Blocks until whatever is ready on {@code loop} has run its course. */
  static void drain(EventLoop loop) throws Exception {
    loop.runUntilComplete(() -> {
      turns();
      return RESULT;
    });
  }

  static void cancelAndAwait(Future<?> future) {
    assertTrue(future.cancel());
    assertThrows(CancelledError.class, future::await);
  }
}
