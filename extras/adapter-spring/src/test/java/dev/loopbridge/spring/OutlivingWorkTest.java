package dev.loopbridge.spring;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.loopbridge.Coroutine;
import dev.loopbridge.Future;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.annotation.Propagation;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.test.scheduler.VirtualTimeScheduler;

/** Work that goes on after its transaction has ended: shielded, or a clean-up that is too slow. */
class OutlivingWorkTest extends TransactionFixture {
  private static final String UNDONE = "A rollback has undone an earlier statement";

  private final Sinks.Empty<Void> debited = Sinks.empty();
  private final Sinks.Empty<Void> ended = Sinks.empty();
  private final CompletableFuture<Future<Void>> shielded = new CompletableFuture<>();

  @AfterEach
  void restoreTime() {
    VirtualTimeScheduler.reset();
  }

  @ParameterizedTest
  @EnumSource(names = {"REQUIRED", "REQUIRES_NEW", "NESTED", "NOT_SUPPORTED"})
  void shieldedStatementAfterTheCommitCommitsByItself(Propagation mode) throws Exception {
    run(() -> {
      tx.required(() -> call(mode, () -> {
        notes.write("body");
        shieldUntilTheEnd(() -> notes.write("shielded"));
      }));
      finishShieldedWork();
    });

    assertThat(notes.committed()).containsExactly("body", "shielded");
  }

  @Test
  void shieldedStatementAfterTheRollbackCommitsByItself() throws Exception {
    run(() -> {
      surviving(() -> tx.required(() -> {
        shieldUntilTheEnd(() -> notes.write("shielded"));
        writeAndFail("body");
      }));
      finishShieldedWork();
    });

    assertThat(notes.committed()).containsExactly("shielded");
  }

  @Test
  void shieldedChainThatBeganInTheTransactionCommitsByItself() throws Exception {
    run(() -> {
      surviving(() -> tx.required(() -> {
        shielded.complete(shield(toFuture(ended.asMono().then(notes.insert("shielded")))));
        writeAndFail("body");
      }));
      finishShieldedWork();
    });

    assertThat(notes.committed()).containsExactly("shielded");
  }

  @Test
  void shieldedMethodAfterTheCommitHasATransactionOfItsOwn() throws Exception {
    run(() -> {
      tx.required(() -> shieldUntilTheEnd(() -> {
        tx.required(() -> notes.write("kept"));
        surviving(() -> tx.required(() -> writeAndFail("undone")));
      }));
      finishShieldedWork();
    });

    assertThat(notes.committed()).containsExactly("kept");
  }

  @ParameterizedTest
  @EnumSource(names = {"REQUIRED", "NESTED"})
  void shieldedMethodThatIsRunningAtTheCommitGoesOnOutside(Propagation mode) throws Exception {
    Sinks.Empty<Void> entered = Sinks.empty();
    run(() -> {
      tx.required(() -> {
        shielded.complete(shield(createTask(() -> call(mode, () -> {
          notes.write("before");
          entered.tryEmitEmpty().orThrow();
          await(ended.asMono());
          notes.write("later");
        }))));
        await(entered.asMono());
      });
      finishShieldedWork();
    });

    assertThat(notes.committed()).containsExactly("before", "later");
  }

  @ParameterizedTest
  @EnumSource(names = {"REQUIRED", "REQUIRES_NEW", "NESTED", "SUPPORTS", "NOT_SUPPORTED"})
  void shieldedWorkCannotGoOnInAnyMethodOnceARollbackHasUndoneItsStatement(Propagation mode)
      throws Exception {
    run(() -> {
      surviving(() ->
          tx.required(() -> failOnceDebited(() -> transfer(() -> call(mode, this::credit)))));
      assertShieldedWorkIsRefused();
    });

    assertThat(notes.committed()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"REQUIRED", "NESTED"})
  void shieldedMethodThatIsRunningAtTheRollbackFails(Propagation mode) throws Exception {
    run(() -> {
      surviving(() ->
          tx.required(() -> failOnceDebited(() -> call(mode, () -> transfer(this::credit)))));
      assertShieldedWorkIsRefused();
    });

    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void shieldedWorkFailsOnceASavepointHasUndoneItsStatement() throws Exception {
    Mono<Void> chain = notes.insert("debit").then(ended.asMono()).then(notes.insert("credit"));
    run(() -> tx.required(() -> {
      Future<?>[] shieldedChain = new Future<?>[1];
      surviving(() -> tx.nested(() -> {
        shieldedChain[0] = shield(toFuture(chain));
        tx.nested(() -> shieldOnceDebited(() -> transfer(this::credit)));
        throw new IOException();
      }));
      assertShieldedWorkIsRefused();
      assertThatThrownBy(shieldedChain[0]::await).hasStackTraceContaining(UNDONE);
      notes.write("outer");
    }));

    assertThat(notes.committed()).containsExactly("outer");
  }

  @Test
  void shieldedRequiresNewAndWhatFollowsItSurviveTheRollback() throws Exception {
    run(() -> {
      surviving(() -> tx.required(() -> failOnceDebited(() -> {
        tx.requiresNew(() -> transfer(this::credit));
        notes.write("later");
      })));
      finishShieldedWork();
    });

    assertThat(notes.committed()).containsExactly("credit", "debit", "later");
  }

  @Test
  void shieldedWorkGoesOnAfterASavepointOfItsOwnHasRolledBack() throws Exception {
    run(() -> tx.required(() -> shield(createTask(() -> {
          surviving(() -> tx.nested(() -> writeAndFail("undone")));
          notes.write("kept");
        }))
        .await()));

    assertThat(notes.committed()).containsExactly("kept");
  }

  @Test
  void shieldedRequiresNewStaysAllOrNothingAcrossTheCommit() throws Exception {
    Sinks.Empty<Void> entered = Sinks.empty();
    run(() -> {
      tx.required(() -> {
        shielded.complete(shield(createTask(() -> tx.requiresNew(() -> {
          notes.write("before");
          entered.tryEmitEmpty().orThrow();
          await(ended.asMono());
          writeAndFail("later");
        }))));
        await(entered.asMono());
      });
      surviving(this::finishShieldedWork);
    });

    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void transactionFailsIfASavepointTookTheWriteOfWorkThatOutlivedAnEarlierOne() {
    assertThatThrownBy(() -> run(() -> tx.required(() -> {
          tx.nested(() -> shieldUntilTheEnd(() -> notes.write("shielded")));
          surviving(() -> tx.nested(() -> {
            finishShieldedWork();
            writeAndFail("inner");
          }));
        })))
        .isInstanceOf(UnexpectedRollbackException.class);
  }

  @ParameterizedTest
  @EnumSource(names = {"REQUIRED", "REQUIRES_NEW", "NESTED", "SUPPORTS", "NOT_SUPPORTED"})
  void methodThatACleanUpCallsAfterTheLimitFails(Propagation mode) throws Exception {
    assertIsRefused(() -> {
      outlastTheLimit();
      call(mode, () -> notes.write("late"));
    });
  }

  @ParameterizedTest
  @EnumSource(names = {"REQUIRED", "NESTED"})
  void methodOfACleanUpThatIsRunningAtTheLimitFails(Propagation mode) throws Exception {
    assertIsRefused(() -> call(mode, () -> {
      notes.write("in time");
      outlastTheLimit();
      notes.write("late");
    }));
  }

  private void transfer(Coroutine.OfVoid credit) throws Exception {
    notes.write("debit");
    debited.tryEmitEmpty().orThrow();
    await(ended.asMono());
    credit.await();
  }

  private void credit() throws Exception {
    notes.write("credit");
  }

  private void shieldOnceDebited(Coroutine.OfVoid work) throws Exception {
    shielded.complete(shield(createTask(work)));
    await(debited.asMono());
  }

  private void failOnceDebited(Coroutine.OfVoid work) throws Exception {
    shieldOnceDebited(work);
    throw new IOException();
  }

  private void assertShieldedWorkIsRefused() {
    assertThatThrownBy(this::finishShieldedWork).hasStackTraceContaining(UNDONE);
  }

  private void shieldUntilTheEnd(Coroutine.OfVoid work) {
    shielded.complete(shield(createTask(() -> {
      await(ended.asMono());
      work.await();
    })));
  }

  private void finishShieldedWork() throws Exception {
    ended.tryEmitEmpty().orThrow();
    shielded.join().await();
  }

  private void outlastTheLimit() throws Exception {
    await(ended.asMono().doOnSubscribe(any -> trace.add("cleaning")));
  }

  /** Cancels the body of a Mono method, whose transaction gives up on {@code cleanUp}. */
  private void assertIsRefused(Coroutine.OfVoid cleanUp) throws Exception {
    CompletableFuture<Throwable> outcome = new CompletableFuture<>();
    Disposable request = tx.reactive(mono(() -> {
          try {
            trace.hang();
          } finally {
            outcome.complete(catchThrowable(() -> uncancellable(cleanUp)));
          }
        }))
        .subscribe();
    trace.waitFor("hanging");
    VirtualTimeScheduler time = VirtualTimeScheduler.getOrSet();
    request.dispose();
    trace.waitFor("cleaning");
    time.advanceTimeBy(Duration.ofSeconds(10));
    restoreTime();
    waitUntilAllConnectionsAreBack(pool);
    ended.tryEmitEmpty().orThrow();

    assertThat(outcome.get())
        .hasStackTraceContaining("The transaction of this statement has ended");
    assertThat(notes.committed()).isEmpty();
  }
}
