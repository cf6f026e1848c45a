package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.currentTask;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.toFuture;
import static dev.loopbridge.Async.withTimeoutOrEmpty;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raise;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import dev.loopbridge.sync.AsyncLock;
import dev.loopbridge.sync.Permit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code toFuture} of a {@link CompletionStage}. */
class StageFutureTest extends CoreFixture {
  @Test
  void itGivesTheValueOrTheOriginalFailure() throws Exception {
    virtually(() -> {
      assertEquals(3, zip(toFuture(after(1, 1)), toFuture(after(1, 2)), Integer::sum));
      assertClockAt(1);
      assertNull(await(toFuture(CompletableFuture.completedFuture(null))));
      assertThrowsSame(
          failure,
          toFuture(CompletableFuture.failedFuture(failure).thenApply(same -> same))::await);
    });
  }

  @Test
  void itsScopeWaitsForItAndThrowsAFailureThatNobodyRead() throws Exception {
    virtually(() -> {
      assertThrowsSame(
          failure,
          () -> scope(() -> {
            toFuture(after(1, 1).thenCompose(any -> CompletableFuture.failedFuture(failure)));
          }));
      assertClockAt(1);
    });
  }

  @Test
  void everyKindOfCancelReachesTheStage() throws Exception {
    List<CompletableFuture<Integer>> stages =
        Stream.generate(CompletableFuture<Integer>::new).limit(5).toList();

    virtually(() -> {
      cancelAndAwait(toFuture(stages.get(0)));
      assertEquals(1, race(toFuture(stages.get(1)), valueAfter(1, 1)));
      withTimeoutOrEmpty(ofSeconds(1), () -> {
        toFuture(stages.get(2));
        return hang();
      });
      assertThrowsSame(
          failure,
          () -> scope(() -> {
            toFuture(stages.get(3));
            return raise(failure);
          }));
      currentTask().cancel();
      assertThrows(CancelledError.class, () -> toFuture(stages.get(4)));
      assertThat(stages).allMatch(CompletableFuture::isCancelled);
    });
  }

  @Test
  void aPermitThatComesAfterTheCancelIsClosed() throws Exception {
    AsyncLock lock = new AsyncLock();

    virtually(() -> {
      CompletableFuture<Permit> stage = new CompletableFuture<>();
      cancelAndAwait(toFuture(stage.minimalCompletionStage()));
      stage.complete(lock.acquire());
    });

    assertFalse(lock.isLocked());
  }

  @Test
  void itNeedsACoroutine() {
    assertThatThrownBy(() -> toFuture(new CompletableFuture<>()))
        .hasMessageStartingWith("toFuture() was called on thread");
  }

  private static CompletableFuture<Integer> after(int seconds, int value) {
    CompletableFuture<Integer> stage = new CompletableFuture<>();
    EventLoop.current().callLater(ofSeconds(seconds), () -> stage.complete(value));
    return stage;
  }
}
