package dev.loopbridge.vertx;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.completable;
import static dev.loopbridge.rxjava.RxBridge.single;
import static dev.loopbridge.rxjava.RxBridge.using;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.rxjava3.RxHelper;
import io.vertx.rxjava3.pgclient.pubsub.PgSubscriber;
import io.vertx.rxjava3.sqlclient.Pool;
import io.vertx.rxjava3.sqlclient.SqlConnection;
import io.vertx.sqlclient.PoolOptions;
import io.vertx.sqlclient.TransactionPropagation;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledIfEnvironmentVariable(
    named = "PGPORT",
    matches = ".+",
    disabledReason = "Run tests/on-postgres")
class PostgresTest extends VertxFixture {
  private static final int CONNECTIONS = 2;

  private Pool pool;

  @BeforeEach
  void createTheTable() {
    pool = Pool.pool(
        vertx,
        PgConnectOptions.fromEnv().setHost(LOOPBACK),
        new PoolOptions().setMaxSize(CONNECTIONS));
    pool.query("drop table if exists vertx_notes; create table vertx_notes (note text)")
        .rxExecute()
        .ignoreElement()
        .blockingAwait();
  }

  @ParameterizedTest(name = "migrated: {0}")
  @ValueSource(booleans = {false, true})
  void aRollbackTakesTheRowOfAChainThatJoinedTheTransactionOfTheContext(boolean migrated) {
    Completable work = migrated
        ? completable(() -> {
          sleep(ofMillis(1));
          await(insertInTheContextsTransaction());
          raise(failure);
        })
        : vertxTimer()
            .flatMapCompletable(any -> insertInTheContextsTransaction())
            .andThen(Completable.error(failure));

    Throwable thrown = onContext(() -> pool.<Throwable>rxWithTransaction(
            TransactionPropagation.CONTEXT, connection -> work.toMaybe())
        .onErrorReturn(error -> error)
        .toSingle());

    assertSame(failure, thrown);
    assertEquals(0, rows());
  }

  @Test
  void aCommitKeepsTheRowsOfABodyAndItsTasks() {
    Completable work = completable(() -> {
      createTask(() -> await(insertInTheContextsTransaction()));
      await(insertInTheContextsTransaction());
      assertEquals(0, toThread(this::rows));
    });

    onContext(() -> pool.<Integer>rxWithTransaction(
            TransactionPropagation.CONTEXT, connection -> work.toMaybe())
        .defaultIfEmpty(0));

    assertEquals(2, rows());
  }

  @Test
  void usingReleasesAConnectionThatThePoolGrantsAfterTheTimeout() {
    List<SqlConnection> held = takeAllConnections();

    for (int request = 0; request < 2 * CONNECTIONS; request++) {
      onContext(() -> single(() -> assertThrows(
          TimeoutException.class,
          () -> withTimeout(
              ofMillis(1),
              () -> using(pool.rxGetConnection(), any -> "used", SqlConnection::rxClose)))));
    }
    held.forEach(connection -> connection.rxClose().blockingAwait());

    assertThat(takeAllConnections()).hasSize(CONNECTIONS);
  }

  /** A subscriber holds a monitor as it connects, which cannot be lent. */
  @Test
  void observeOnResumesABodyOnceASubscribersMonitorIsFree() {
    PgSubscriber subscriber =
        PgSubscriber.subscriber(vertx, PgConnectOptions.fromEnv().setHost(LOOPBACK));

    boolean closed = onContext(() -> single(() -> {
      await(subscriber.rxConnect().observeOn(RxHelper.scheduler(context)));
      subscriber.channel("news").handler(trace::add);
      return subscriber.closed();
    }));

    assertFalse(closed);
    assertEquals(List.of(), warnings.messagesWith(""));
  }

  private List<SqlConnection> takeAllConnections() {
    return Single.defer(pool::rxGetConnection).repeat(CONNECTIONS).toList().blockingGet();
  }

  private Completable insertInTheContextsTransaction() {
    return Completable.defer(() -> pool.rxWithTransaction(
            TransactionPropagation.CONTEXT,
            connection -> connection
                .query("insert into vertx_notes values ('note')")
                .rxExecute()
                .toMaybe())
        .ignoreElement());
  }

  private int rows() {
    return pool.query("select note from vertx_notes").rxExecute().blockingGet().size();
  }
}
