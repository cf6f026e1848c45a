package dev.loopbridge.spring.internal.transaction;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.transaction.reactive.TransactionSynchronizationManager.forCurrentTransaction;

import dev.loopbridge.Future;
import io.r2dbc.spi.ConnectionFactories;
import org.junit.jupiter.api.Test;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.transaction.ReactiveTransaction;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.interceptor.DefaultTransactionAttribute;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class TransactionalCallTest {
  private final ReactiveTransactionManager real =
      new R2dbcTransactionManager(ConnectionFactories.get("r2dbc:h2:mem:///call"));
  private final Sinks.Empty<Void> asked = Sinks.empty();
  private final Sinks.Empty<Void> ended = Sinks.empty();

  /** Gives its first answer, which is about the caller's transaction, when that has ended. */
  private final ReactiveTransactionManager slow = new ReactiveTransactionManager() {
    @Override
    public Mono<ReactiveTransaction> getReactiveTransaction(TransactionDefinition definition) {
      return real.getReactiveTransaction(definition)
          .doOnNext(answer -> asked.tryEmitEmpty())
          .delayUntil(answer -> ended.asMono());
    }

    @Override
    public Mono<Void> commit(ReactiveTransaction transaction) {
      return real.commit(transaction);
    }

    @Override
    public Mono<Void> rollback(ReactiveTransaction transaction) {
      return real.rollback(transaction);
    }
  };

  @Test
  void shieldedCallBeginsItsOwnTransactionIfTheOneThatItWasJoiningEnds() throws Exception {
    var call = new TransactionalCall(
        slow,
        new DefaultTransactionAttribute(),
        "its own",
        () -> awaitSingle(forCurrentTransaction()).getCurrentTransactionName(),
        (failure, transaction) -> {});

    Object transaction = run(() -> {
      Future<Object> shielded = within(TransactionalOperator.create(real)::transactional, () -> {
        Future<Object> started = shield(createTask(call::run));
        await(asked.asMono());
        return started;
      });
      ended.tryEmitEmpty().orThrow();
      return shielded.await();
    });

    assertThat(transaction).isEqualTo("its own");
  }
}
