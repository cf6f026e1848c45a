package dev.loopbridge.transactions;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.reactor.ReactorBridge.await;

import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.ConnectionPoolConfiguration;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactoryOptions;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A table of notes behind a pool: in H2, or wherever {@code SPRING_R2DBC_URL} says. */
final class Database {
  static final int POOL_SIZE = 4;
  static final ConnectionPool POOL = connect();

  private static final DatabaseClient CLIENT = DatabaseClient.create(POOL);

  static {
    CLIENT.sql("create table if not exists written (note varchar(80))").then().block(Gate.PATIENCE);
  }

  private Database() {}

  private static ConnectionPool connect() {
    String url = System.getenv("SPRING_R2DBC_URL");
    ConnectionFactoryOptions options = url == null
        ? ConnectionFactoryOptions.parse("r2dbc:h2:mem:///notes?options=DB_CLOSE_DELAY=-1")
        : ConnectionFactoryOptions.parse(url)
            .mutate()
            .option(ConnectionFactoryOptions.USER, System.getenv("SPRING_R2DBC_USERNAME"))
            .option(ConnectionFactoryOptions.PASSWORD, System.getenv("SPRING_R2DBC_PASSWORD"))
            .build();
    return new ConnectionPool(ConnectionPoolConfiguration.builder(ConnectionFactories.get(options))
        .initialSize(POOL_SIZE)
        .maxSize(POOL_SIZE)
        .build());
  }

  static Mono<Void> insert(String note) {
    return CLIENT.sql("insert into written values (:note)").bind("note", note).then();
  }

  static void write(String note) throws Exception {
    await(insert(note));
  }

  static Flux<String> select() {
    return CLIENT
        .sql("select note from written")
        .map(row -> row.get(0, String.class))
        .all();
  }

  /** Returns what is committed once every transaction has ended. */
  static List<String> committed() {
    awaitAcquired(0);
    return select().collectList().block(Gate.PATIENCE);
  }

  static void clear() {
    CLIENT.sql("delete from written").then().block(Gate.PATIENCE);
  }

  static int acquired() {
    return POOL.getMetrics()
        .map(now -> now.acquiredSize() + now.pendingAcquireSize())
        .orElseThrow();
  }

  /** The pool has no event for this, and takes a connection back a moment after its last use. */
  static void awaitAcquired(int expected) {
    long deadline = System.nanoTime() + Gate.PATIENCE.toNanos();
    while (acquired() != expected) {
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError(acquired() + " connections are acquired, and not " + expected);
      }
      LockSupport.parkNanos(100_000);
    }
  }
}
