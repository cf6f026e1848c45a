package dev.loopbridge.transactions;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.context;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.transactions.Database.committed;
import static dev.loopbridge.transactions.Database.insert;
import static dev.loopbridge.transactions.Database.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.loopbridge.Coroutine;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.transaction.IllegalTransactionStateException;
import reactor.core.Disposable;
import reactor.test.scheduler.VirtualTimeScheduler;

/** A transaction waits ten seconds for a clean-up, on Reactor's clock. */
class LateBodyTest extends TransactionFixture {
  private final Gate working = new Gate();
  private final Gate cleaning = new Gate();
  private final Gate mayClean = new Gate();
  private final CompletableFuture<Throwable> outcome = new CompletableFuture<>();
  private VirtualTimeScheduler time;

  enum Statement {
    DIRECT,
    IN_A_TASK,
    IN_A_SCOPE,
    IN_AN_AWAITED_BUILDER,
    IN_A_BUILDER_BEHIND_OPERATORS,
    IN_A_BUILDER_GIVEN_THE_CONTEXT,
    IN_A_TRANSACTIONAL_METHOD
  }

  @AfterEach
  void restoreTime() {
    VirtualTimeScheduler.reset();
  }

  /** Cancels a body whose clean-up is {@code cleanUp}, and stops the clock at that moment. */
  private void disconnectWith(Coroutine.OfVoid cleanUp) {
    Disposable client = service
        .one(() -> {
          try {
            write("work");
            working.openAndHang();
          } finally {
            uncancellable(() -> {
              cleaning.open();
              outcome.complete(catchThrowable(cleanUp::await));
            });
          }
        })
        .subscribe();
    working.join();
    time = VirtualTimeScheduler.getOrSet();
    client.dispose();
    cleaning.join();
  }

  private Throwable cleanUpAfterTheLimit() {
    time.advanceTimeBy(Duration.ofSeconds(10));
    VirtualTimeScheduler.reset();
    Database.awaitAcquired(0);
    mayClean.open();
    return outcome.join();
  }

  @Test
  void aStatementJustBeforeTheLimitIsStillInTheTransaction() {
    disconnectWith(() -> {
      mayClean.pass();
      assertThat(awaitSingle(Database.select())).isEqualTo("work");
    });
    time.advanceTimeBy(Duration.ofMillis(9_999));
    mayClean.open();
    assertThat(outcome.join()).isNull();
    restoreTime();
    assertThat(committed()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aStatementAfterTheLimitFails(Statement statement) {
    Coroutine.OfVoid late = () -> write("late");
    disconnectWith(() -> {
      mayClean.pass();
      switch (statement) {
        case DIRECT -> late.await();
        case IN_A_TASK -> await(createTask(late));
        case IN_A_SCOPE -> scope(late);
        case IN_AN_AWAITED_BUILDER -> await(mono(late));
        case IN_A_BUILDER_BEHIND_OPERATORS -> await(mono(late).hide());
        case IN_A_BUILDER_GIVEN_THE_CONTEXT -> await(mono(late).contextWrite(context()));
        case IN_A_TRANSACTIONAL_METHOD -> await(service.one(late));
      }
    });
    assertRefused(cleanUpAfterTheLimit());
  }

  @Test
  void aChainThatWasAwaitedBeforeTheLimitFailsAfterIt() {
    disconnectWith(() -> await(mayClean.opened().then(insert("late"))));
    assertRefused(cleanUpAfterTheLimit());
  }

  @Test
  void whatALateBodyShieldsCommitsByItself() {
    disconnectWith(() -> {
      mayClean.pass();
      await(shield(createTask(() -> write("shielded"))));
    });
    assertThat(cleanUpAfterTheLimit()).isNull();
    assertThat(committed()).containsExactly("shielded");
  }

  private static void assertRefused(Throwable thrown) {
    assertThat(thrown)
        .hasStackTraceContaining(IllegalTransactionStateException.class.getName())
        .hasStackTraceContaining("The transaction of this statement has ended");
    assertThat(committed()).isEmpty();
  }
}
