package dev.loopbridge.spring;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loopbridge.Async;
import dev.loopbridge.Coroutine;
import io.r2dbc.pool.ConnectionPool;
import java.io.IOException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.transaction.annotation.Propagation;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Starts each test with an empty table, and fails it if it leaves a connection acquired. */
abstract class TransactionFixture extends WebFixture {
  @Autowired
  Transactions tx;

  @Autowired
  Notes notes;

  @Autowired
  ConnectionPool pool;

  @BeforeEach
  void emptyTheTable() {
    notes.clear();
  }

  @AfterEach
  void noConnectionIsStillAcquired() {
    waitUntilAllConnectionsAreBack(pool);
  }

  /** The pool has no event for this, and takes a connection back a moment after its last use. */
  static void waitUntilAllConnectionsAreBack(ConnectionPool pool) {
    var metrics = pool.getMetrics().orElseThrow();
    eventually(
        "A connection has leaked",
        () -> metrics.acquiredSize() + metrics.pendingAcquireSize() == 0);
  }

  static void eventually(String otherwise, BooleanSupplier condition) {
    Flux.interval(Duration.ZERO, Duration.ofMillis(2))
        .onBackpressureDrop()
        .filter(tick -> condition.getAsBoolean())
        .next()
        .timeout(Trace.PATIENCE, Mono.error(() -> new AssertionError(otherwise)))
        .block();
  }

  /** Runs {@code block} as the body of a request would run. */
  static void run(Coroutine.OfVoid block) throws Exception {
    Async.run(() -> await(mono(block)));
  }

  void writeAndFail(String note) throws Exception {
    notes.write(note);
    throw new IOException("failed after " + note);
  }

  /** Runs a block that must fail with an {@code IOException}, and goes on. */
  static void surviving(Coroutine.OfVoid block) {
    assertThatThrownBy(block::await).isInstanceOf(IOException.class);
  }

  void call(Propagation mode, Coroutine.OfVoid block) throws Exception {
    switch (mode) {
      case REQUIRED -> tx.required(block);
      case REQUIRES_NEW -> tx.requiresNew(block);
      case NESTED -> tx.nested(block);
      case SUPPORTS -> tx.supports(block);
      case NOT_SUPPORTED -> tx.notSupported(block);
      case MANDATORY -> tx.mandatory(block);
      case NEVER -> tx.never(block);
    }
  }
}
