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
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.annotation.Propagation;
import reactor.core.Disposable;
import reactor.core.publisher.Sinks;
import reactor.test.scheduler.VirtualTimeScheduler;

/** Work that goes on after its transaction has ended: shielded, or a clean-up that is too slow. */
class OutlivingWorkTest extends TransactionFixture {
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
