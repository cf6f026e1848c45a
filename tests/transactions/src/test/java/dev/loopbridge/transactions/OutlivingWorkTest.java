package dev.loopbridge.transactions;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitFirst;
import static dev.loopbridge.reactor.ReactorBridge.context;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.transactions.Database.committed;
import static dev.loopbridge.transactions.Database.insert;
import static dev.loopbridge.transactions.Database.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.EnumSource.Mode.MATCH_ALL;
import static org.junit.jupiter.params.provider.EnumSource.Mode.MATCH_NONE;

import dev.loopbridge.Coroutine;
import dev.loopbridge.Future;
import io.r2dbc.spi.Result;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.DataAccessException;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.IllegalTransactionStateException;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Shielded and shared work is not waited for. It goes on outside the transaction, unless it is
 * shielded and a rollback has undone a part of it.
 */
class OutlivingWorkTest extends TransactionFixture {
  private final Gate started = new Gate();
  private final Gate ended = new Gate();
  private final Gate done = new Gate();
  private volatile Throwable failure;

  enum Work {
    SHIELDED_COROUTINE,
    SHIELDED_TASK,
    SHIELDED_BUILDER,
    SHIELDED_CHAIN,
    CHAIN_IN_A_SHIELDED_TASK,
    SHIELDED_AFTER_ITS_FIRST_STATEMENT,
    SHIELDED_TASK_WITH_CHILDREN,
    SHIELDED_METHOD_THAT_JOINED,
    SHIELDED_CHAIN_THAT_JOINED,
    CACHED_BUILDER,
    CACHED_FLUX,
    SHARED_FLUX
  }

  private void writeBeforeAndAfter() throws Exception {
    write("before");
    started.open();
    ended.pass();
    writeAfter();
  }

  private void writeAfter() throws Exception {
    try {
      write("after");
      write("last");
    } catch (DataAccessException e) {
      failure = e;
    }
    done.open();
  }

  private Mono<Void> chain() {
    return insert("before")
        .doOnSuccess(none -> started.open())
        .then(ended.opened())
        .then(Mono.when(insert("after"), insert("last")))
        .doOnError(e -> failure = e)
        .onErrorComplete()
        .doOnSuccess(none -> done.open());
  }

  private Flux<String> items() {
    return flux(out -> {
      out.emit("first");
      writeBeforeAndAfter();
    });
  }

  private void start(Work work) throws Exception {
    Coroutine.OfVoid body = this::writeBeforeAndAfter;
    switch (work) {
      case SHIELDED_COROUTINE -> shield(body.asCoroutine());
      case SHIELDED_TASK -> shield(createTask(body));
      case SHIELDED_BUILDER -> shield(toFuture(mono(body)));
      case SHIELDED_CHAIN -> shield(toFuture(chain()));
      case CHAIN_IN_A_SHIELDED_TASK -> shield(createTask(() -> await(chain())));
      case SHIELDED_AFTER_ITS_FIRST_STATEMENT -> {
        Future<Void> task = createTask(body);
        started.pass();
        shield(task);
      }
      case SHIELDED_TASK_WITH_CHILDREN ->
        shield(createTask(() -> {
          await(createTask(() -> write("before")));
          started.open();
          ended.pass();
          await(createTask(this::writeAfter));
        }));
      case SHIELDED_METHOD_THAT_JOINED -> shield(createTask(() -> await(service.one(body))));
      case SHIELDED_CHAIN_THAT_JOINED -> shield(toFuture(tx.transactional(chain())));
      case CACHED_BUILDER -> await(mono(body).cache().takeUntilOther(started.opened()));
      case CACHED_FLUX -> awaitFirst(items().cache());
      case SHARED_FLUX -> {
        Flux<String> shared = items().share();
        Future<Void> first = toFuture(shared.then());
        shared.subscribe();
        first.cancel();
      }
    }
    started.pass();
  }

  private List<String> committedInTheEnd() {
    Database.awaitAcquired(0);
    ended.open();
    done.join();
    return committed();
  }

  @ParameterizedTest
  @EnumSource
  void statementsAfterTheCommitCommitByThemselves(Work work) {
    commit(() -> start(work));
    assertThat(committedInTheEnd()).containsExactlyInAnyOrder("before", "after", "last");
  }

  @ParameterizedTest
  @EnumSource(mode = MATCH_ALL, names = ".*SHIELDED.*")
  void shieldedWorkFailsOnceADisconnectHasUndoneItsStatement(Work work) {
    disconnectAfterStarting(work);
    assertIsRefused();
  }

  @ParameterizedTest
  @EnumSource(mode = MATCH_ALL, names = ".*SHIELDED.*")
  void shieldedWorkFailsOnceAFailureHasUndoneItsStatement(Work work) {
    rollBackAfter(() -> start(work));
    assertIsRefused();
  }

  @Test
  void shieldedWorkFailsWhileTheRollbackIsStillUnderWay() {
    manager.holdRollbacks(done);
    Mono<Void> failing = service.one(() -> {
      start(Work.SHIELDED_TASK);
      throw new Refusal();
    });
    CompletableFuture<Void> rolledBack = failing.onErrorComplete().toFuture();
    manager.rollbackIsHeld.join();
    ended.open();
    rolledBack.join();
    assertIsRefused();
  }

  @Test
  void aContextThatUndoneWorkPassesOnIsRefusedToo() {
    rollBackAfter(() -> {
      shield(createTask(() -> {
        write("before");
        started.open();
        ended.pass();
        failure = catchThrowable(() -> await(insert("after").contextWrite(context())));
        done.open();
      }));
      started.pass();
    });
    assertIsRefused();
  }

  @Test
  void shieldedWorkThatHasNotUsedTheTransactionCommitsAfterItsRollback() {
    Mono<Void> elsewhere = Mono.deferContextual(context -> Mono.empty());
    Gate chainIsDone = new Gate();
    rollBackAfter(() -> scope(() -> {
      write("body");
      shield(toFuture(ended.opened().then(insert("chain")).doOnTerminate(chainIsDone::open)));
      shield(createTask(() -> {
        await(elsewhere);
        await(mono(() -> await(elsewhere)).hide());
        await(requiresNew.transactional(insert("separate")));
        started.open();
        chainIsDone.pass();
        writeAfter();
      }));
      started.pass();
    }));
    assertThat(committedInTheEnd()).containsExactlyInAnyOrder("separate", "chain", "after", "last");
  }

  @Test
  void whatUndoneWorkShieldsCommitsByItself() {
    rollBackAfter(() -> {
      shield(createTask(() -> {
        write("before");
        started.open();
        ended.pass();
        await(shield(createTask(this::writeAfter)));
      }));
      started.pass();
    });
    assertThat(committedInTheEnd()).containsExactlyInAnyOrder("after", "last");
  }

  private void assertIsRefused() {
    assertThat(committedInTheEnd()).isEmpty();
    assertThat(failure)
        .rootCause()
        .isInstanceOf(IllegalTransactionStateException.class)
        .hasMessageContainingAll("undone an earlier statement", "REQUIRES_NEW");
  }

  @ParameterizedTest
  @EnumSource(mode = MATCH_NONE, names = ".*SHIELDED.*")
  void aDisconnectRollsBackOnlyTheEarlierStatementsOfSharedWork(Work work) {
    disconnectAfterStarting(work);
    assertThat(committedInTheEnd()).containsExactlyInAnyOrder("after", "last");
  }

  private void disconnectAfterStarting(Work work) {
    Gate hanging = new Gate();
    Disposable client = service
        .one(() -> {
          start(work);
          hanging.openAndHang();
        })
        .subscribe();
    hanging.join();
    client.dispose();
  }

  @Test
  void aCachedBuilderDirectlyUnderTheTransactionOutlivesItsRollback() {
    Disposable client =
        tx.transactional(mono(this::writeBeforeAndAfter).cache()).subscribe();
    started.join();
    client.dispose();
    assertThat(committedInTheEnd()).containsExactlyInAnyOrder("after", "last");
  }

  @Test
  void aCommitLetsAStatementThatHasTakenItsConnectionBeSent() {
    Gate maySend = new Gate();
    Mono<Void> statement = DatabaseClient.create(Database.POOL).inConnection(connection -> {
      started.open();
      maySend.join();
      return Flux.from(
              connection.createStatement("insert into written values ('sent')").execute())
          .flatMap(Result::getRowsUpdated)
          .then();
    });
    Mono<Void> shared =
        mono(() -> await(statement)).subscribeOn(Schedulers.parallel()).cache();
    CompletableFuture<Void> committing =
        tx.transactional(shared.takeUntilOther(ended.opened())).toFuture();
    started.join();
    ended.open();
    maySend.open();
    committing.join();
    shared.block(Gate.PATIENCE);
    assertThat(committed()).containsExactly("sent");
  }

  @Test
  void shieldedWorkCanBeginATransactionOfItsOwnAfterwards() {
    commit(() -> shield(createTask(() -> {
      ended.pass();
      assertThatThrownBy(() -> inside(tx, () -> {
            write("undone");
            throw new Refusal();
          }))
          .isInstanceOf(Refusal.class);
      inside(tx, () -> write("kept"));
      done.open();
    })));
    assertThat(committedInTheEnd()).containsExactly("kept");
  }

  @Test
  void theContextThatShieldedWorkPassesOnAfterwardsHasNoTransaction() {
    commit(() -> shield(createTask(() -> {
      ended.pass();
      await(insert("after").contextWrite(context()));
      done.open();
    })));
    assertThat(committedInTheEnd()).containsExactly("after");
  }

  @Test
  void aShieldedNewTransactionOutlivesTheOuterOne() {
    Mono<Void> separate = requiresNew.transactional(
        insert("separate").doOnSuccess(none -> started.open()).then(ended.opened()));
    rollBackAfter(() -> {
      shield(toFuture(separate.then(insert("after")).doOnSuccess(none -> done.open())));
      started.pass();
    });
    ended.open();
    done.join();
    assertThat(committed()).containsExactlyInAnyOrder("separate", "after");
  }

  @Test
  void aSharedChainGoesOnOutsideOnceItsAwaitHasLeft() {
    rollBackAfter(() -> await(chain().cache().takeUntilOther(started.opened())));
    assertThat(committedInTheEnd()).containsExactlyInAnyOrder("after", "last");
  }
}
