package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.startThread;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Gate;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/**
 * An owner cannot tell a task that is still cleaning up after an earlier cancel from one that
 * swallowed it, so it waits three seconds of real time. The cases share that wait.
 */
class SwallowedCancelTest extends CoreFixture {
  @Test
  void everyOwnerCancelsAgainInTheEndButNeverCutsOffItsOwnOrATimeoutsCleanUp() throws Exception {
    Gate longCleanUp = new Gate();
    EventLoop patient = newLoop();
    startedOn(patient, () -> {
      assertThrows(CancelledError.class, () -> sleep(ofHours(1)));
      longCleanUp.suspend();
      return traceLater("long clean-up");
    });
    startThread(patient::close);
    longCleanUp.blockUntilReached();
    Gate afterTimeout = new Gate();
    EventLoop timedOut = newLoop();
    startedOn(
        timedOut,
        () -> withTimeout(Duration.ZERO, () -> {
          assertThrows(CancelledError.class, () -> sleep(ofHours(1)));
          afterTimeout.suspend();
          return traceLater("clean-up of a timeout");
        }));
    afterTimeout.blockUntilReached();
    timedOut.callSoon(timedOut::close);
    EventLoop closing = newLoop();
    closing.runUntilComplete(() -> cancelledOnce(createTask(worker("close"))));
    long start = System.nanoTime();

    startThread(closing::close);
    Task<?> race =
        newLoop().createTask(() -> race(cancelledOnce(createTask(worker("race"))), () -> 1));
    run(() -> cancelledOnce(createDaemonTask(worker("daemon"))));

    assertThat(ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(ofSeconds(3));
    assertEquals(1, race.toCompletableFuture().get());
    closing.close();
    assertThat(trace.entries()).containsExactlyInAnyOrder("close", "race", "daemon");
    longCleanUp.open();
    trace.blockUntil("long clean-up");
    afterTimeout.open();
    trace.blockUntil("clean-up of a timeout");
  }

  /** Carries on after one cancel, and adds {@code event} to the trace at the next. */
  private Coroutine.OfVoid worker(String event) {
    return () -> {
      assertThrows(CancelledError.class, () -> sleep(ofHours(1)));
      assertThrows(CancelledError.class, () -> sleep(ofHours(1)));
      trace.add(event);
    };
  }

  private static Task<Void> cancelledOnce(Task<Void> task) {
    turns();
    task.cancel();
    turns();
    return task;
  }
}
