package dev.loopbridge.transactions;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.transactions.Database.committed;
import static dev.loopbridge.transactions.Database.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loopbridge.Coroutine;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/** A commit or rollback waits for the bodies that were cancelled under it. */
class CleanUpTest extends TransactionFixture {
  private final Gate working = new Gate();
  private final Gate cleaning = new Gate();
  private final Gate mayClean = new Gate();
  private final Gate cleaned = new Gate();

  private void workThenCleanUp() throws Exception {
    try {
      write("work");
      working.openAndHang();
    } finally {
      cleaning.open();
      mayClean.pass();
      write("clean-up");
      cleaned.open();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBodyThatReturnsCommits(Form form) {
    inTransaction(form, () -> write("work")).block(Gate.PATIENCE);
    assertThat(committed()).containsExactly("work");
  }

  @ParameterizedTest
  @EnumSource
  void aDisconnectRollsBackWhatFinallyWrites(Form form) {
    Disposable client = inTransaction(form, this::workThenCleanUp).subscribe();
    working.join();
    client.dispose();
    cleaning.join();
    assertThat(Database.acquired()).isOne();
    mayClean.open();
    cleaned.join();
    assertThat(committed()).isEmpty();
  }

  @Test
  void moreDisconnectsThanThePoolHasConnectionsLeaveItUsable() {
    for (int i = 0; i < 10; i++) {
      Gate hanging = new Gate();
      Gate over = new Gate();
      Disposable client = service
          .one(() -> {
            try {
              hanging.openAndHang();
            } finally {
              write("clean-up");
              over.open();
            }
          })
          .subscribe();
      hanging.join();
      client.dispose();
      over.join();
    }
    commit(() -> write("served"));
    assertThat(committed()).containsExactly("served");
  }

  @Test
  void aRollbackWaitsForTheCleanUpOfTasks() {
    Disposable client = service.one(() -> createTask(this::workThenCleanUp)).subscribe();
    working.join();
    client.dispose();
    mayClean.open();
    cleaned.join();
    assertThat(committed()).isEmpty();
  }

  @Test
  void aCommitWaitsForABodyThatAnOperatorCancelled() throws Exception {
    CompletableFuture<Void> done = tx.transactional(
            mono(this::workThenCleanUp).takeUntilOther(working.opened()))
        .toFuture();
    cleaning.join();
    assertThat(done).isNotDone();
    mayClean.open();
    done.get();
    assertThat(committed()).containsExactlyInAnyOrder("work", "clean-up");
  }

  @Test
  void aFailureBesideABodyRollsBackItsCleanUp() {
    Mono<Void> failure = working.opened().then(Mono.error(new Refusal()));
    CompletableFuture<Void> done =
        tx.transactional(Mono.when(mono(this::workThenCleanUp), failure)).toFuture();
    cleaning.join();
    assertThat(done).isNotDone();
    mayClean.open();
    assertThatThrownBy(done::join).hasCauseInstanceOf(Refusal.class);
    assertThat(cleaned.isOpen()).isTrue();
    assertThat(committed()).isEmpty();
  }

  @Test
  void aNewTransactionInACleanUpCommitsThoughTheOuterRollsBack() {
    Disposable client = service
        .one(() -> {
          try {
            write("work");
            working.openAndHang();
          } finally {
            inside(requiresNew, () -> write("audit"));
            write("clean-up");
            cleaned.open();
          }
        })
        .subscribe();
    working.join();
    client.dispose();
    cleaned.join();
    assertThat(committed()).containsExactly("audit");
  }

  @Test
  void aBodyIsWaitedForAfterAChainHasSuspendedAndResumedItsTransaction() {
    Disposable client = tx.transactional(mono(() -> write("before"))
            .then(requiresNew.transactional(mono(() -> write("separate"))))
            .then(mono(this::workThenCleanUp)))
        .subscribe();
    working.join();
    client.dispose();
    mayClean.open();
    cleaned.join();
    assertThat(committed()).containsExactly("separate");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCancelWhileWithinBeginsItsTransactionReleasesTheConnection(boolean underAnother) {
    Gate beginning = new Gate();
    Gate mayBegin = new Gate();
    Coroutine.OfVoid body = () -> {
      manager.holdBegins(beginning, mayBegin);
      try {
        inside(requiresNew, () -> write("work"));
      } finally {
        cleaned.open();
      }
    };
    Disposable client = (underAnother ? service.one(body) : mono(body)).subscribe();
    beginning.join();
    client.dispose();
    cleaned.join();
    mayBegin.open();
    assertThat(committed()).isEmpty();
  }
}
