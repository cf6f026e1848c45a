package dev.loopbridge.transactions;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitFirst;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.transactions.Database.committed;
import static dev.loopbridge.transactions.Database.insert;
import static dev.loopbridge.transactions.Database.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_SUPPORTS;
import static org.springframework.transaction.reactive.TransactionSynchronizationManager.forCurrentTransaction;

import dev.loopbridge.Coroutine;
import dev.loopbridge.Task;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.transaction.ReactiveTransaction;
import org.springframework.transaction.reactive.TransactionContextManager;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.test.scheduler.VirtualTimeScheduler;

/** A new transaction is private to its block, and every other mode means what it does in a chain. */
class PropagationTest extends TransactionFixture {
  private final Gate entered = new Gate();
  private final Gate mayLeave = new Gate();

  /** The ways for a body to put a further transaction around a block. */
  enum Inner {
    WITHIN,
    AWAITED_OPERATOR
  }

  private static void inside(Inner inner, TransactionalOperator operator, Coroutine.OfVoid body)
      throws Exception {
    switch (inner) {
      case WITHIN -> inside(operator, body);
      case AWAITED_OPERATOR -> await(operator.transactional(mono(body)));
    }
  }

  private void writeBeside(Coroutine.OfVoid block) throws Exception {
    Task<?> other = createTask(block);
    entered.pass();
    write("sibling");
    mayLeave.open();
    await(other);
  }

  private void writeAndStay() throws Exception {
    write("inner");
    entered.open();
    mayLeave.pass();
  }

  @ParameterizedTest
  @EnumSource
  void aSiblingOfANewTransactionIsRolledBackWithTheOuter(Inner inner) {
    rollBackAfter(() -> writeBeside(() -> inside(inner, requiresNew, this::writeAndStay)));
    assertThat(committed()).containsExactly("inner");
  }

  @ParameterizedTest
  @EnumSource
  void aSiblingOfANewTransactionSurvivesItsRollback(Inner inner) {
    commit(() -> writeBeside(() -> assertThatThrownBy(() -> inside(inner, requiresNew, () -> {
          writeAndStay();
          throw new Refusal();
        }))
        .isInstanceOf(Refusal.class)));
    assertThat(committed()).containsExactly("sibling");
  }

  @ParameterizedTest
  @EnumSource
  void aSiblingOfASuspensionStaysInTheTransaction(Inner inner) {
    rollBackAfter(() ->
        writeBeside(() -> inside(inner, operator(PROPAGATION_NOT_SUPPORTED), this::writeAndStay)));
    assertThat(committed()).containsExactly("inner");
  }

  @ParameterizedTest
  @EnumSource
  void requiredJoinsTheOuterTransaction(Inner inner) {
    rollBackAfter(() -> writeBeside(() -> inside(inner, tx, () -> {
      writeAndStay();
      assertThat(Database.acquired()).isOne();
    })));
    assertThat(committed()).isEmpty();
  }

  @Test
  void twoNewTransactionsAtOnceEndIndependently() {
    commit(() -> {
      Task<?> kept = createTask(() -> inside(requiresNew, this::writeAndStay));
      entered.pass();
      assertThatThrownBy(() -> inside(requiresNew, () -> {
            write("undone");
            mayLeave.open();
            await(kept);
            throw new Refusal();
          }))
          .isInstanceOf(Refusal.class);
      write("outer");
    });
    assertThat(committed()).containsExactlyInAnyOrder("inner", "outer");
  }

  @Test
  void aChainBesideABodyCannotDrawItIntoANewTransaction() {
    Mono<Void> body = mono(() -> {
      entered.pass();
      write("sibling");
      mayLeave.open();
    });
    Mono<Void> both = Mono.when(body, requiresNew.transactional(mono(this::writeAndStay)));
    assertThatThrownBy(
            () -> tx.transactional(both.then(Mono.error(new Refusal()))).block())
        .isInstanceOf(Refusal.class);
    assertThat(committed()).containsExactly("inner");
  }

  /** Expects a timeout around {@code block}. {@link #commitWithATimeout} lets the time pass. */
  private void timeOut(Coroutine.OfVoid block) {
    assertThatThrownBy(() -> withTimeout(Duration.ofSeconds(1), block))
        .isInstanceOf(TimeoutException.class);
  }

  private void commitWithATimeout(Coroutine.OfVoid body) {
    VirtualTimeScheduler time = VirtualTimeScheduler.getOrSet();
    try {
      CompletableFuture<Void> done = service.one(body).toFuture();
      entered.join();
      time.advanceTimeBy(Duration.ofSeconds(1));
      done.join();
    } finally {
      VirtualTimeScheduler.reset();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWriteAfterATimeoutIsKeptWhileTheNewTransactionIsSlowToRollBack(Inner inner) {
    Gate mayRollBack = new Gate();
    manager.holdRollbacks(mayRollBack);
    commitWithATimeout(() -> {
      timeOut(() -> inside(inner, requiresNew, () -> {
        write("inner");
        entered.openAndHang();
      }));
      write("caught");
      mayRollBack.open();
    });
    assertThat(committed()).containsExactly("caught");
  }

  @ParameterizedTest
  @EnumSource
  void aFailureInNestedUndoesOnlyItsOwnWrites(Inner inner) {
    commit(() -> {
      write("before");
      inside(inner, nested, () -> write("kept"));
      assertThatThrownBy(() -> inside(inner, nested, () -> {
            write("undone");
            throw new Refusal();
          }))
          .isInstanceOf(Refusal.class);
      write("after");
    });
    assertThat(committed()).containsExactlyInAnyOrder("before", "kept", "after");
  }

  private void hangThenCleanUp() throws Exception {
    try {
      write("inner");
      entered.openAndHang();
    } finally {
      write("clean-up");
      mayLeave.open();
    }
  }

  @Test
  void aTimeoutAroundWithinNestedUndoesItsCleanUpToo() {
    commitWithATimeout(() -> {
      timeOut(() -> inside(nested, this::hangThenCleanUp));
      write("caught");
    });
    assertThat(committed()).containsExactly("caught");
  }

  @ParameterizedTest
  @EnumSource
  void aDisconnectInNestedRollsEverythingBack(Inner inner) {
    Disposable client = service
        .one(() -> {
          write("outer");
          inside(inner, nested, this::hangThenCleanUp);
        })
        .subscribe();
    entered.join();
    client.dispose();
    mayLeave.join();
    assertThat(committed()).isEmpty();
  }

  @Test
  void statementsUnderSupportsShareOneConnection() {
    operator(PROPAGATION_SUPPORTS)
        .transactional(mono(() -> {
          for (int i = 0; i < 10; i++) {
            write("note");
            awaitFirst(Database.select());
          }
          assertThat(Database.acquired()).isOne();
        }))
        .block(Gate.PATIENCE);
    assertThat(committed()).hasSize(10);
  }

  @Test
  void moreTasksUnderSupportsThanThePoolHasConnectionsAllFinish() {
    operator(PROPAGATION_SUPPORTS)
        .transactional(mono(() -> {
          for (int i = 0; i < 3 * Database.POOL_SIZE; i++) {
            toFuture(mayLeave.opened().then(insert("note")));
          }
          mayLeave.open();
        }))
        .block(Gate.PATIENCE);
    assertThat(committed()).hasSize(3 * Database.POOL_SIZE);
  }

  @Test
  void aNewTransactionUnderSupportsLeavesItsConnectionInPlace() {
    operator(PROPAGATION_SUPPORTS)
        .transactional(mono(() -> {
          write("before");
          inside(tx, () -> write("inner"));
          write("after");
        }))
        .block(Gate.PATIENCE);
    assertThat(committed()).containsExactlyInAnyOrder("before", "inner", "after");
  }

  @Test
  void aBodyCanBeginAndEndANewTransactionByHand() {
    rollBackAfter(() -> {
      ReactiveTransaction separate = awaitSingle(manager.getReactiveTransaction(
          new DefaultTransactionDefinition(PROPAGATION_REQUIRES_NEW)));
      write("separate");
      await(manager.commit(separate));
      write("outer");
    });
    assertThat(committed()).containsExactly("separate");
  }

  @Test
  void aBodyCanCommitByHandTheTransactionThatItRunsIn() {
    manager
        .getReactiveTransaction(null)
        .flatMap(transaction -> mono(() -> {
          write("work");
          await(manager.commit(transaction));
        }))
        .contextWrite(TransactionContextManager.createTransactionContext())
        .block(Gate.PATIENCE);
    assertThat(committed()).containsExactly("work");
  }

  @Test
  void whatABodyRegistersAndBindsBelongsToItsTransaction() {
    List<Object> seen = new CopyOnWriteArrayList<>();
    commit(() -> {
      TransactionSynchronizationManager state = awaitSingle(forCurrentTransaction());
      inside(requiresNew, () -> write("separate"));
      state.bindResource("key", "value");
      state.registerSynchronization(new TransactionSynchronization() {
        @Override
        public Mono<Void> afterCommit() {
          return forCurrentTransaction()
              .doOnNext(now -> seen.add(now.getResource("key")))
              .then();
        }
      });
      assertThat(state.getCurrentTransactionName()).endsWith("AnnotatedService.one");
      assertThat(state.isActualTransactionActive()).isTrue();
    });
    assertThat(seen).containsExactly("value");
  }
}
