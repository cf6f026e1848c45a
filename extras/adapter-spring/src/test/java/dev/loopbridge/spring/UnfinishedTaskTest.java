package dev.loopbridge.spring;

import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitList;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loopbridge.Coroutine;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.transaction.UnexpectedRollbackException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** An exception that noRollbackFor spares commits no half of a task. */
class UnfinishedTaskTest extends TransactionFixture {
  enum Cut {
    METHOD_THROWS,
    ANOTHER_TASK_THROWS,
    DAEMON_THROWS,
    FUTURE_IS_PENDING,
    TASK_HAS_FAILED_UNREAD,
    INNER_SCOPE_THROWS,
    AWAITED_BUILDER_THROWS,
    BUILDER_BEHIND_AN_OPERATOR_THROWS,
    STREAM_THROWS,
    GROUPS_BLOCK_THROWS,
    GROUPS_OTHER_TASK_THROWS,
    GROUPS_TASK_STOPS_THE_BLOCK
  }

  private final IOException spared = new IOException("declined");
  private final Sinks.Empty<Void> debited = Sinks.empty();

  @ParameterizedTest
  @EnumSource
  void transactionRollsBackIfTheExceptionLeavesATaskUnfinished(Cut cut) {
    assertThatThrownBy(() -> run(() -> tx.sparingIo(() -> cutATransferShort(cut))))
        .isInstanceOf(UnexpectedRollbackException.class)
        .hasMessageContainingAll("Transactions.sparingIo", "unfinished")
        .cause()
        .isSameAs(spared);
    assertThat(notes.committed()).isEmpty();
  }

  private void cutATransferShort(Cut cut) throws Exception {
    switch (cut) {
      case METHOD_THROWS -> throwBesideATransfer();
      case ANOTHER_TASK_THROWS -> {
        createTask(this::transfer);
        createTask(this::throwOnceDebited);
      }
      case DAEMON_THROWS -> {
        createDaemonTask(this::throwOnceDebited);
        transfer();
      }
      case FUTURE_IS_PENDING -> {
        toFuture(debitAndHang());
        throwOnceDebited();
      }
      case TASK_HAS_FAILED_UNREAD -> {
        notes.write("debit");
        createTask(() -> Integer.parseInt("credit"));
        sleep(ZERO);
        throw spared;
      }
      case INNER_SCOPE_THROWS -> scope(this::throwBesideATransfer);
      case AWAITED_BUILDER_THROWS -> await(mono(this::throwBesideATransfer));
      case BUILDER_BEHIND_AN_OPERATOR_THROWS ->
        await(mono(this::throwBesideATransfer).timeout(Trace.PATIENCE));
      case STREAM_THROWS -> awaitList(flux(out -> throwBesideATransfer()));
      case GROUPS_BLOCK_THROWS ->
        runTaskGroup(group -> {
          group.createTask(this::transfer);
          throwOnceDebited();
        });
      case GROUPS_OTHER_TASK_THROWS ->
        runTaskGroup(group -> {
          group.createTask(this::transfer);
          group.createTask(this::throwOnceDebited);
        });
      case GROUPS_TASK_STOPS_THE_BLOCK ->
        runTaskGroup(group -> {
          group.createTask(this::throwOnceDebited);
          transfer();
        });
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void groupWhoseLastTaskThrowsCommits(boolean awaited) throws Exception {
    run(() -> surviving(() -> tx.sparingIo(() -> runTaskGroup(group -> {
      group.createDaemonTask(trace::hang);
      group.createTask(() -> notes.write("first")).await();
      var last = group.createTask(() -> writeAndFail("last"));
      if (awaited) {
        last.await();
      }
    }))));

    assertThat(notes.committed()).containsExactly("first", "last");
  }

  @Test
  void methodThatJoinedStopsTheOuterCommit() {
    assertThatThrownBy(() -> run(() ->
            tx.required(() -> assertIsRolledBack(() -> tx.sparingIo(this::throwBesideATransfer)))))
        .isInstanceOf(UnexpectedRollbackException.class)
        .hasRootCause(spared);
    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void nestedMethodRollsBackOnlyToItsSavepoint() throws Exception {
    run(() -> tx.required(() -> {
      assertIsRolledBack(() -> tx.nestedSparingIo(this::throwBesideATransfer));
      notes.write("outer");
    }));

    assertThat(notes.committed()).containsExactly("outer");
  }

  @Test
  void taskOfAnInnerTransactionThatRolledBackDoesNotStopTheCommit() throws Exception {
    run(() -> surviving(() -> tx.sparingIo(() -> {
      notes.write("outer");
      tx.requiresNew(this::throwBesideATransfer);
    })));

    assertThat(notes.committed()).containsExactly("outer");
  }

  @Test
  void withoutATransactionTheExceptionIsThrownAsItIs() throws Exception {
    run(() -> surviving(() -> tx.readOnlySupports(this::throwBesideATransfer)));

    assertThat(notes.committed()).containsExactly("debit");
  }

  @Test
  void finishedTasksDaemonsAndOpenIteratorsDoNotStopTheCommit() throws Exception {
    run(() -> surviving(() -> tx.sparingIo(() -> {
      createDaemonTask(trace::hang);
      createTask(() -> notes.write("task")).await();
      for (int item : iterate(Flux.just(1).concatWith(Flux.never()))) {
        writeAndFail("item " + item);
      }
    })));

    assertThat(notes.committed()).containsExactly("item 1", "task");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void operandThatZipCancelledCommitsAsInAChain(boolean plain) throws Exception {
    Mono<Void> failing = debited.asMono().then(Mono.error(spared));

    run(() -> surviving(() -> tx.sparingIo(() -> {
      if (plain) {
        zip(() -> await(debitAndHang()), () -> await(failing), (a, b) -> null);
      } else {
        await(Mono.zip(debitAndHang(), failing));
      }
    })));

    assertThat(notes.committed()).containsExactly("debit");
  }

  private Mono<Void> debitAndHang() {
    return notes.insert("debit").doOnSuccess(none -> debited.tryEmitEmpty()).then(Mono.never());
  }

  private void transfer() throws Exception {
    await(debitAndHang());
    notes.write("credit");
  }

  private void throwOnceDebited() throws Exception {
    await(debited.asMono());
    throw spared;
  }

  private void throwBesideATransfer() throws Exception {
    createTask(this::transfer);
    throwOnceDebited();
  }

  private static void assertIsRolledBack(Coroutine.OfVoid call) {
    assertThatThrownBy(call::await).isInstanceOf(UnexpectedRollbackException.class);
  }
}
