package dev.loopbridge.transactions;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import dev.loopbridge.Coroutine;
import dev.loopbridge.Producer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Starts each test with an empty table, and fails it if it leaves a connection acquired. */
abstract class TransactionFixture {
  final Manager manager = new Manager();
  final TransactionalOperator tx = operator(PROPAGATION_REQUIRED);
  final TransactionalOperator requiresNew = operator(PROPAGATION_REQUIRES_NEW);
  final TransactionalOperator nested = operator(PROPAGATION_NESTED);
  final Service service = proxy(new AnnotatedService());

  /** The ways to put a transaction around a body. */
  enum Form {
    ANNOTATED_MONO,
    ANNOTATED_FLUX,
    OPERATOR,
    OPERATOR_AROUND_A_CHAIN,
    WITHIN,
    AWAITED_BUILDER,
    BUILDER_BEHIND_OPERATORS,
    WITHIN_THROUGH_A_NESTED_BUILDER,
    JOINED
  }

  @BeforeEach
  void emptyTheTable() {
    Database.clear();
  }

  @AfterEach
  void noConnectionIsStillAcquired() {
    Database.awaitAcquired(0);
  }

  Mono<Void> inTransaction(Form form, Coroutine.OfVoid body) {
    return switch (form) {
      case ANNOTATED_MONO -> service.one(body);
      case ANNOTATED_FLUX ->
        service
            .many(out -> {
              out.emit("first");
              body.await();
            })
            .then();
      case OPERATOR -> tx.transactional(mono(body));
      case OPERATOR_AROUND_A_CHAIN ->
        tx.transactional(Flux.just(1).concatMap(any -> mono(body)).then());
      case WITHIN -> mono(() -> inside(tx, body));
      case AWAITED_BUILDER -> service.one(() -> await(mono(body)));
      case BUILDER_BEHIND_OPERATORS -> service.one(() -> await(mono(body).hide()));
      case WITHIN_THROUGH_A_NESTED_BUILDER ->
        mono(() -> inside(tx, () -> await(mono(body).hide())));
      case JOINED -> service.one(() -> await(service.one(body)));
    };
  }

  static void inside(TransactionalOperator operator, Coroutine.OfVoid body) throws Exception {
    within(operator::transactional, body.asCoroutine());
  }

  TransactionalOperator operator(int propagation) {
    return TransactionalOperator.create(manager, new DefaultTransactionDefinition(propagation));
  }

  void commit(Coroutine.OfVoid body) {
    service.one(body).block(Gate.PATIENCE);
  }

  void rollBackAfter(Coroutine.OfVoid body) {
    assertThatThrownBy(() -> commit(() -> {
          body.await();
          throw new Refusal();
        }))
        .isInstanceOf(Refusal.class);
  }

  static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  interface Service {
    Mono<Void> one(Coroutine.OfVoid body);

    Flux<String> many(Producer<String> producer);
  }

  static final class AnnotatedService implements Service {
    @Override
    @Transactional(rollbackFor = Exception.class)
    public Mono<Void> one(Coroutine.OfVoid body) {
      return mono(body);
    }

    @Override
    @Transactional(rollbackFor = Exception.class)
    public Flux<String> many(Producer<String> producer) {
      return flux(producer);
    }
  }

  private Service proxy(Service target) {
    ProxyFactory factory = new ProxyFactory(target);
    factory.addAdvice(new TransactionInterceptor(
        (TransactionManager) manager, new AnnotationTransactionAttributeSource(false)));
    return (Service) factory.getProxy(Service.class.getClassLoader());
  }
}
