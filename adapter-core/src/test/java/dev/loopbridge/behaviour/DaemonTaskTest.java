package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.raiseLater;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofSeconds;

import dev.loopbridge.EventLoop;
import dev.loopbridge.TimeSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** On a loop that, unlike {@code run}, leaves a body's other tasks alone when the body ends. */
class DaemonTaskTest extends CoreFixture {
  private EventLoop loop;

  @BeforeEach
  void createLoop() {
    loop = closeAfterTest(EventLoop.create(TimeSource.virtual()));
  }

  @Test
  void aHeartbeatRunsUntilTheBodyEndsAndOtherTasksGoOn() throws Exception {
    loop.runUntilComplete(() -> {
      createDaemonTask(() -> {
        for (int beat = 1; beat < 100; beat++) {
          sleep(ofSeconds(2));
          trace.add("beat " + beat);
        }
      });
      createTask(() -> trace.add(await(valueAfter(9, "worker"))));
      return await(valueAfter(5, RESULT));
    });

    assertFinalTrace("beat 1", "beat 2", "worker");
  }

  @Test
  void aDaemonIsCancelledWhenTheBodyFails() {
    assertThrowsSame(
        failure,
        () -> loop.runUntilComplete(() -> {
          createDaemonTask(() -> hangThenTrace("daemon"));
          return raiseLater(failure);
        }));

    assertFinalTrace("daemon");
  }

  @Test
  void aDaemonOutlivesTheChildTaskThatStartedIt() throws Exception {
    loop.runUntilComplete(() -> {
      await(createTask(() -> createDaemonTask(() -> hangThenTrace("daemon"))));
      sleep(ofSeconds(1));
      return traceLater("body");
    });

    assertFinalTrace("body", "daemon");
  }

  @Test
  void aDaemonsOwnTasksEndWithIt() throws Exception {
    loop.runUntilComplete(() -> {
      createDaemonTask(() -> createTask(() -> hangThenTrace("daemon's task")));
      return traceLater("body");
    });

    assertFinalTrace("body", "daemon's task");
  }

  @Test
  void aDaemonStartedAfterTheBodyEndedLastsAsLongAsItsCreator() throws Exception {
    loop.runUntilComplete(() -> createTask(() -> {
      sleep(ofSeconds(1));
      createDaemonTask(() -> hangThenTrace("daemon"));
      sleep(ofSeconds(1));
      trace.add("creator");
    }));

    assertFinalTrace("creator", "daemon");
  }

  @Test
  void runCancelsADaemonOnceAndAwaitsItsCleanUp() throws Exception {
    virtually(() -> {
      createDaemonTask(() -> await(slowCleanUp("daemon")));
      turns();
    });

    trace.assertIs("daemon");
  }

  @Test
  void aDaemonsFailureIsReported() throws Exception {
    virtually(() -> {
      createDaemonTask(() -> raise(failure));
      turns();
    });

    assertReportedOnce(failure);
  }
}
