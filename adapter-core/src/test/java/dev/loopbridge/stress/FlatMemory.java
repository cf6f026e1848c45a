package dev.loopbridge.stress;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.waitUntil;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.turns;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Handle;
import dev.loopbridge.ReturnWhen;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.Form.StreamBuilder;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.contract.Probe;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import org.reactivestreams.Publisher;

/** A program that fails if the heap grows while one streaming body does short work over and over. */
final class FlatMemory {
  /** What the body does at each step. Every variation leaves something else to be tidied up. */
  enum Work {
    TASKS {
      @Override
      void step(int step, Future<Integer> lasting) throws Exception {
        switch (step % 4) {
          case 0 -> createTask(() -> step).await();
          case 1 -> createTask(() -> step);
          case 2 -> createTask(() -> createTask(() -> step)).await(); // It outlives its creator.
          default -> {
            Task<Integer> waiter = createTask(() -> shield(lasting).await());
            sleep(Duration.ZERO);
            waiter.cancel();
          }
        }
      }
    },
    TIMEOUTS {
      @Override
      void step(int step, Future<Integer> lasting) throws Exception {
        switch (step % 4) {
          case 0 -> withTimeout(Duration.ofHours(1), () -> sleep(Duration.ZERO));
          case 1 -> expectTimeout(() -> sleep(Duration.ofHours(1)));
          case 2 -> expectTimeout(() -> shield(lasting).await());
          default -> waitUntil(ReturnWhen.ALL_COMPLETED, List.of(lasting), Duration.ofNanos(1));
        }
      }
    };

    abstract void step(int step, Future<Integer> lasting) throws Exception;
  }

  private FlatMemory() {}

  /** Takes a bridge's description, a kind of work and a number of steps. */
  public static void main(String[] arguments) throws Exception {
    Bridge bridge = Fork.bridge(arguments[0]);
    Work work = Work.valueOf(arguments[1]);
    int steps = Integer.parseInt(arguments[2]);

    Probe heap = new Probe(Long.MAX_VALUE, new Journal<>());
    CountDownLatch ended = new CountDownLatch(1);
    Publisher<Integer> body = bridge.all(StreamBuilder.class).get(0).of(out -> {
      try {
        Future<Integer> lasting = EventLoop.current().createFuture();
        // The timers that the steps cancel are all due after this one.
        Handle earliest = EventLoop.current().callLater(Duration.ofMinutes(30), lasting::cancel);
        for (int reading = 0; reading < Heap.READINGS; reading++) {
          int count = reading == 0 ? 1_000 : steps / (Heap.READINGS - 1);
          for (int step = 0; step < count; step++) {
            work.step(step, lasting);
          }
          turns();
          out.emit(Heap.used());
        }
        earliest.cancel();
      } finally {
        ended.countDown();
      }
    });
    bridge.subscribe(body, heap, item -> {});
    ended.await();

    List<Integer> used = heap.completion();
    System.out.printf("%d steps of %s: %s bytes%n", steps, work, used);
    Heap.assertFlat(used);
  }

  private static void expectTimeout(Coroutine.OfVoid body) {
    assertThrows(TimeoutException.class, () -> withTimeout(Duration.ofNanos(1), body));
  }
}
