package dev.loopbridge.spring.internal.transaction;

import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.context;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NEVER;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_SUPPORTS;

import dev.loopbridge.Async;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.reactor.internal.transaction.TransactionContexts;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.ReactiveTransaction;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.interceptor.NoRollbackRuleAttribute;
import org.springframework.transaction.interceptor.RuleBasedTransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * One call of a plain {@code @Transactional} method. Its steps are strictly in order: begin, the body
 * and all its work, commit or rollback, return. A cancel cuts only the body short.
 *
 * <pre>
 * propagation   | in a transaction | in none
 * REQUIRED      | join             | separate
 * REQUIRES_NEW  | separate         | separate
 * NESTED        | nest             | separate
 * SUPPORTS      | join             | without
 * NOT_SUPPORTED | without          | without
 * MANDATORY     | join             | the manager refuses
 * NEVER         | refused          | without
 * </pre>
 */
final class TransactionalCall {
  private static final Log log = LogFactory.getLog(TransactionalCall.class);

  private final ReactiveTransactionManager manager;
  private final TransactionAttribute attribute;
  private final DefaultTransactionDefinition definition;
  private final Coroutine<@Nullable Object> body;

  TransactionalCall(
      ReactiveTransactionManager manager,
      TransactionAttribute attribute,
      String name,
      Coroutine<@Nullable Object> body) {
    this.manager = manager;
    this.attribute = attribute;
    this.definition = new DefaultTransactionDefinition(attribute);
    this.body = body;
    if (attribute.getName() == null) {
      definition.setName(name);
    }
  }

  @Nullable
  Object run() throws Exception {
    Surroundings around = Surroundings.of(manager);
    boolean inTransaction = !around.own().isEmpty();
    return switch (definition.getPropagationBehavior()) {
      case PROPAGATION_REQUIRES_NEW -> separate(around);
      case PROPAGATION_NESTED -> inTransaction ? nest(around) : separate(around);
      case PROPAGATION_NOT_SUPPORTED -> without(around);
      case PROPAGATION_SUPPORTS -> inTransaction ? join(around) : without(around);
      case PROPAGATION_NEVER -> {
        if (inTransaction) {
          throw calledInATransaction();
        }
        yield without(around);
      }
      default -> inTransaction ? join(around) : separate(around);
    };
  }

  /** The manager is not asked: if the transaction ended just then, it would begin another. */
  private @Nullable Object join(Surroundings around) throws Exception {
    RollbackMark mark = new RollbackMark(around.shared(), around.own().values());
    return runThenEnd(Context.empty(), () -> {}, mark::set);
  }

  private IllegalTransactionStateException calledInATransaction() {
    return new IllegalTransactionStateException(definition.getName()
        + " has propagation = NEVER, but was called in a transaction. Call it outside, or use"
        + " NOT_SUPPORTED.");
  }

  private @Nullable Object nest(Surroundings around) throws Exception {
    RollbackMark mark = new RollbackMark(around.shared(), around.own().values());
    boolean markedBefore = mark.isSet();
    try (PrivateContext inner = PrivateContext.continuing(around.shared());
        SiblingWatch siblings = SiblingWatch.start(around, definition)) {
      Context context = inner.in(context());
      // A savepoint that came late could not be rolled back: the caller may have written since.
      ReactiveTransaction savepoint = uncancellable(
          () -> awaitSingle(manager.getReactiveTransaction(definition).contextWrite(context)));
      Rollback rollback = failure -> {
        mark.set(failure); // It stays if the rollback fails.
        finishAt(savepoint, manager.rollback(savepoint), context);
        if (!markedBefore) {
          mark.clear();
          siblings.lostWork(failure).ifPresent(mark::set);
        }
      };
      return runThenEnd(
          context,
          () -> {
            if (!markedBefore) {
              refuseIfMarked(mark, rollback);
            }
            finishAt(savepoint, manager.commit(savepoint), context);
          },
          rollback);
    }
  }

  private @Nullable Object separate(Surroundings around) throws Exception {
    try (PrivateContext inner = PrivateContext.holding(around.others())) {
      Context context = inner.in(context());
      ReactiveTransaction transaction = begin(context);
      RollbackMark mark = new RollbackMark(inner.state(), inner.ownResources());
      Rollback rollback = failure -> finish(manager.rollback(transaction), context);
      return runThenEnd(
          context,
          () -> {
            refuseIfMarked(mark, rollback);
            finish(manager.commit(transaction), context);
          },
          rollback);
    }
  }

  /**
   * With no transaction to keep, each statement borrows its own connection. Spring's "empty"
   * transaction would share one, which it binds in a way that concurrent tasks would race for.
   */
  private @Nullable Object without(Surroundings around) throws Exception {
    return around.others().isEmpty()
        ? within(work -> work.contextWrite(TransactionContexts::removeFrom), body)
        : separate(around);
  }

  /**
   * A cancel must end the wait for a connection, but the manager leaks one if it is cancelled while
   * it begins. So it goes on alone, and a transaction that comes too late is rolled back.
   */
  private ReactiveTransaction begin(Context context) throws Exception {
    CompletableFuture<ReactiveTransaction> begun =
        manager.getReactiveTransaction(definition).contextWrite(context).toFuture();
    try {
      return Async.await(begun.copy());
    } catch (CancelledError cancel) {
      Mono.fromFuture(begun)
          .onErrorComplete()
          .flatMap(manager::rollback)
          .contextWrite(context)
          .subscribe(null, this::logFailedRollback);
      throw cancel;
    }
  }

  private @Nullable Object runThenEnd(Context context, Coroutine.OfVoid commit, Rollback rollback)
      throws Exception {
    Object result;
    try {
      result = within(work -> work.contextWrite(context), body);
    } catch (Exception | Error failure) {
      if (rollsBackOn(failure)) {
        rollBackAfter(failure, rollback);
      } else {
        commitDespite(failure, commit);
      }
      throw failure;
    }
    commit.await();
    return result;
  }

  private boolean rollsBackOn(Throwable failure) {
    boolean spared = attribute instanceof RuleBasedTransactionAttribute rules
        && rules.getRollbackRules().stream()
            .anyMatch(
                rule -> rule instanceof NoRollbackRuleAttribute && rule.getDepth(failure) >= 0);
    return failure instanceof CancelledError || !spared || attribute.rollbackOn(failure);
  }

  private void rollBackAfter(Throwable failure, Rollback rollback) {
    try {
      rollback.after(failure);
    } catch (Exception e) {
      logFailedRollback(e); // Nobody reads what is attached to a cancel.
      failure.addSuppressed(e);
    }
  }

  private static void commitDespite(Throwable failure, Coroutine.OfVoid commit) throws Exception {
    try {
      commit.await();
    } catch (Exception e) {
      e.addSuppressed(failure);
      throw e;
    }
  }

  private void refuseIfMarked(RollbackMark mark, Rollback rollback) {
    if (mark.isSet()) {
      UnexpectedRollbackException refusal = mark.refusal(definition.getName());
      rollBackAfter(refusal, rollback);
      throw refusal;
    }
  }

  /** A savepoint ends with its transaction, whose connection is then no longer ours. */
  private static void finishAt(
      ReactiveTransaction savepoint, Mono<Void> releaseOrRollback, Context context)
      throws Exception {
    if (!savepoint.isNested() || !Surroundings.haveEnded()) {
      finish(releaseOrRollback, context);
    }
  }

  private static void finish(Mono<Void> commitOrRollback, Context context) throws Exception {
    uncancellable(() -> {
      await(commitOrRollback.contextWrite(context));
    });
  }

  private void logFailedRollback(Throwable failure) {
    log.error("Could not roll back " + definition.getName(), failure);
  }

  private interface Rollback {
    void after(Throwable failure) throws Exception;
  }
}
