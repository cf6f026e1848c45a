package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.runWithDeadline;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.withDeadline;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.withTimeoutOrEmpty;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raise;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Deadline;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** {@code withTimeoutOrEmpty} and {@code withDeadline}. */
class DeadlineTest extends CoreFixture {
  @Test
  void withTimeoutOrEmptyIsEmptyForItsOwnTimeoutOrANull() throws Exception {
    virtually(() -> {
      assertEquals(Optional.of(7), withTimeoutOrEmpty(ofSeconds(2), valueAfter(1, 7)));
      assertEquals(Optional.of(7), withTimeoutOrEmpty(null, valueAfter(1, 7)));
      assertEquals(Optional.empty(), withTimeoutOrEmpty(ofSeconds(2), valueAfter(1, null)));
      assertEquals(Optional.empty(), withTimeoutOrEmpty(ofSeconds(2), slowCleanUp("cleaned up")));
      assertClockAt(6);
    });
  }

  @Test
  void withTimeoutOrEmptyLetsInnerAndOuterTimeoutsThrough() throws Exception {
    virtually(() -> {
      assertThrows(
          TimeoutException.class,
          () -> withTimeoutOrEmpty(ofSeconds(2), () -> withTimeout(ofSeconds(1), () -> hang())));
      assertThrows(
          TimeoutException.class,
          () -> withTimeout(ofSeconds(1), () -> withTimeoutOrEmpty(ofSeconds(1), () -> hang())));
    });
  }

  @Test
  void withTimeoutOrEmptyReportsAResourceThatFailsToClose() throws Exception {
    virtually(() -> withTimeoutOrEmpty(ofSeconds(1), () -> {
      try (AutoCloseable resource = () -> raise(failure)) {
        return hang();
      }
    }));

    assertReportedOnce(failure);
  }

  @Test
  void aDeadlineCanBeMovedLaterEarlierOrAway() throws Exception {
    virtually(() -> {
      assertThrows(
          TimeoutException.class,
          () -> runWithDeadline(ofSeconds(2), deadline -> {
            sleep(ofSeconds(1));
            assertTrue(deadline.reschedule(ofSeconds(5)));
            sleep(ofSeconds(4));
            deadline.reschedule(null);
            sleep(ofSeconds(10));
            deadline.reschedule(ofHours(1));
            deadline.reschedule(ofSeconds(1));
            hang();
          }));
      assertClockAt(16);
    });
  }

  @Test
  void aDeadlineThatHasStruckOrWhoseBlockHasEndedCannotBeMoved() throws Exception {
    virtually(() -> {
      Deadline ended = withDeadline(null, deadline -> deadline);
      assertFalse(ended.reschedule(Duration.ZERO));

      assertThrows(
          TimeoutException.class,
          () -> withDeadline(ofSeconds(1), deadline -> {
            uncancellable(() -> sleep(ofSeconds(2)));
            assertFalse(deadline.reschedule(ofHours(1)));
            return hang();
          }));
      assertClockAt(2);
    });
  }

  @Test
  void aDeadlineCanBeMovedByAnotherTaskButNotByAnotherThread() throws Exception {
    virtually(() -> runWithDeadline(ofSeconds(1), deadline -> {
      assertTrue(await(createTask(() -> deadline.reschedule(null))));
      assertThat(assertThrows(
              IllegalStateException.class, () -> toThread(() -> deadline.reschedule(null))))
          .hasMessageContaining("callSoon");
      sleep(ofHours(1));
    }));
  }
}
