package dev.loopbridge.example;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.example.TransactionWatcher.Ending.COMMIT;
import static dev.loopbridge.example.TransactionWatcher.Ending.ROLLBACK;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.Coroutine;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.test.StepVerifier;

/** What docs/spring.md says of transactions around a block, or around a Mono or Flux. */
class TransactionRulesTest extends ServiceFixture {
  static class Annotated {
    @Transactional
    public Mono<Void> byDefault(Mono<Void> work) {
      return work;
    }

    @Transactional(rollbackFor = Exception.class)
    public Mono<Void> rollingBackForAll(Mono<Void> work) {
      return work;
    }

    @Transactional(rollbackFor = Exception.class)
    public Flux<String> streaming(Flux<String> work) {
      return work;
    }
  }

  @Autowired
  TransactionalOperator tx;

  private Annotated annotated;
  private final Journal<String> steps = new Journal<>();

  @BeforeEach
  void createProxyAndTable(@Autowired TransactionManager manager) {
    var factory = new ProxyFactory(new Annotated());
    factory.addAdvice(
        new TransactionInterceptor(manager, new AnnotationTransactionAttributeSource()));
    annotated = (Annotated) factory.getProxy();
    db.sql("create table if not exists notes (note varchar(40))").then().block();
    db.sql("delete from notes").then().block();
  }

  @Test
  void aCheckedExceptionCommitsByDefaultInEitherStyle() {
    Mono<Void> chain = insert("chain").then(Mono.error(new TimeoutException()));

    StepVerifier.create(annotated.byDefault(chain)).verifyError(TimeoutException.class);
    StepVerifier.create(annotated.byDefault(mono(this::insertAndTimeOut)))
        .verifyError(TimeoutException.class);

    assertThat(notes()).containsExactlyInAnyOrder("chain", "body");
  }

  @Test
  void rollbackForAndWithinRollACheckedExceptionBack() {
    StepVerifier.create(annotated.rollingBackForAll(mono(this::insertAndTimeOut)))
        .verifyError(TimeoutException.class);
    StepVerifier.create(inTransaction(this::insertAndTimeOut)).verifyError(TimeoutException.class);

    assertThat(transactions.endings.all()).containsExactly(ROLLBACK, ROLLBACK);
    assertThat(notes()).isEmpty();
  }

  @Test
  void aStreamThatFailsAfterAnItemRollsBack() {
    Flux<String> work = flux(out -> {
      await(insert("first"));
      out.emit("first");
      insertAndTimeOut();
    });

    StepVerifier.create(annotated.streaming(work))
        .expectNext("first")
        .verifyError(TimeoutException.class);

    assertThat(notes()).isEmpty();
  }

  @Test
  @SuppressWarnings("loopbridge") // It shows what block() does.
  void aChildTaskJoinsTheTransactionAndBlockIsRefused() {
    Mono<Void> work = mono(() -> {
      assertThrows(IllegalStateException.class, Mono.never()::block);
      createTask(() -> await(insert("child"))).await();
      insertAndTimeOut();
    });

    StepVerifier.create(annotated.rollingBackForAll(work)).verifyError(TimeoutException.class);

    assertThat(notes()).isEmpty();
  }

  @Test
  void withinCommitsBeforeItReturns() {
    Mono<List<String>> seenAfterwards = mono(() -> {
      withTimeout(
          Duration.ofSeconds(30),
          () -> within(tx::transactional, () -> {
            await(insert("debit"));
            return await(insert("credit"));
          }));
      return toThread(this::notes);
    });

    assertThat(seenAfterwards.block()).containsExactlyInAnyOrder("debit", "credit");
    assertThat(transactions.endings.all()).containsExactly(COMMIT);
  }

  @Test
  void afterACancelWithinRollsBackWhatFinallyWrote() throws Exception {
    Disposable request = inTransaction(this::hangThenWrite).subscribe();
    steps.await("hanging"::equals);

    request.dispose();

    assertThat(transactions.endings.awaitFirst()).isEqualTo(ROLLBACK);
    assertThat(steps.all()).contains("cleaned up");
    assertThat(notes()).isEmpty();
  }

  @Test
  void afterACancelWithinRollsBackAStatementThatWasOnItsWay() throws Exception {
    Sinks.Empty<Void> cancelled = Sinks.empty();
    Mono<Void> tooLateToStop = Mono.deferContextual(transaction -> {
      steps.add("subscribing");
      cancelled.asMono().then(insert("late")).contextWrite(transaction).block();
      steps.add("sent");
      return Mono.empty();
    });
    Disposable request = inTransaction(() -> await(tooLateToStop)).subscribe();
    steps.await("subscribing"::equals);

    request.dispose();
    cancelled.tryEmitEmpty().orThrow();

    assertThat(transactions.endings.awaitFirst()).isEqualTo(ROLLBACK);
    assertThat(steps.all()).contains("sent");
    assertThat(notes()).isEmpty();
  }

  private Mono<Void> inTransaction(Coroutine.OfVoid block) {
    return mono(() -> within(tx::transactional, () -> {
      block.await();
      return null;
    }));
  }

  private void insertAndTimeOut() throws Exception {
    await(insert("body"));
    withTimeout(Duration.ZERO, () -> await(Mono.never()));
  }

  @SuppressWarnings("loopbridge") // The transaction must wait even for an unprotected clean-up.
  private void hangThenWrite() throws Exception {
    await(insert("body"));
    try {
      steps.add("hanging");
      await(Mono.never());
    } finally {
      await(insert("finally"));
      steps.add("cleaned up");
    }
  }

  private Mono<Void> insert(String note) {
    return db.sql("insert into notes values ($1)").bind(0, note).then();
  }

  private List<String> notes() {
    return db.sql("select note from notes")
        .mapValue(String.class)
        .all()
        .collectList()
        .block();
  }
}
