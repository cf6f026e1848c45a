package dev.loopbridge.contract;

import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.dumpTasks;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.raiseLater;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.loopbridge.Async;
import dev.loopbridge.Future;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.FutureForm;
import dev.loopbridge.contract.Form.StreamBuilder;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A failure that nobody reads comes to light, even if its owner never ends. */
abstract class UnreadFailureContract extends TimedFixture {
  private static final String UNREAD = "Nobody has read the failure of";

  UnreadFailureContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach
  void aFailureShowsInTheDumpUntilItIsRead(FutureForm form) {
    inSubscription(() -> {
      Future<?> failed = form.start(Source.failingAfter(0, failure));
      assertThat(dumpTasks()).contains(UNREAD, failure.toString());
      assertThrowsSame(failure, failed::await);
      assertThat(dumpTasks()).doesNotContain(UNREAD);
    });
  }

  @Test
  void anUnreadFailureIsLoggedOnceAfterTenSeconds() {
    inSubscription(() -> {
      Task<Integer> failed = createTask("forgotten", () -> raise(failure));
      sleep(ofSeconds(9));
      assertThat(warnings.messagesWith(UNREAD)).isEmpty();
      sleep(ofSeconds(2));
      assertThat(warnings.messagesWith(UNREAD)).singleElement().asString().contains("forgotten");
      sleep(ofHours(1));
      assertThat(warnings.messagesWith(UNREAD)).hasSize(1);
      assertThrowsSame(failure, failed::await);
    });
    warnings.blockUntilLogged(failure);
  }

  @Test
  void aFailureThatIsReadWithinTenSecondsIsNotLogged() {
    inSubscription(() -> {
      Task<Integer> failed = createTask(() -> raise(failure));
      sleep(ofSeconds(9));
      assertThrowsSame(failure, failed::await);
      sleep(ofHours(1));
    });
    assertThat(warnings.messagesWith(UNREAD)).isEmpty();
  }

  @Test
  void anUnreadFailureFailsAnEndlessBodyOrScopeOnceItsFutureIsCollected() {
    Probe ofBuilder = launch(() -> forgetAndHang(failure));
    Probe ofScope = launch(
        () -> assertThrowsSame(otherFailure, () -> scope(() -> forgetAndHang(otherFailure))));

    eventually(
        () -> {
          System.gc();
          return ofBuilder.hasEnded() && ofScope.hasEnded();
        },
        Async::dumpTasks);

    assertSame(failure, ofBuilder.failure());
    assertEquals(List.of(), ofScope.completion());
  }

  @OnEach
  void aFailedHeartbeatEndsAnEndlessStreamWithItsFailure(StreamBuilder builder) {
    Probe probe = subscribe(builder.of(out -> {
      keep(createDaemonTask(() -> raiseLater(failure)));
      while (true) {
        out.emit(1);
        sleep(Duration.ZERO);
      }
    }));
    assertSame(failure, probe.failure());
  }

  @Test
  void aFailedDaemonFailsItsScopeAtOnce() {
    play(() -> assertThrowsSame(
        failure,
        () -> scope(() -> {
          createDaemonTask(() -> failAfter(1, failure));
          work("body", 60);
        })));
    assertFinalTrace("body cancelled at 1", "onComplete");
  }

  @Test
  void theFailureOfADaemonThatATaskAwaitsIsLeftToThatTask() {
    play(() -> {
      assertThrowsSame(failure, createDaemonTask(() -> failAfter(1, failure))::await);
      work("body", 1);
    });
    assertFinalTrace("body finished at 2", "onComplete");
  }

  private static Integer forgetAndHang(Exception error) throws Exception {
    createTask(() -> raise(error));
    return hang();
  }
}
