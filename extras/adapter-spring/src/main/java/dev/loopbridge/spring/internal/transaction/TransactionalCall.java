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
    EnclosingTransactions enclosing = EnclosingTransactions.of(manager);
    boolean inTransaction = !enclosing.own().isEmpty();
    return switch (definition.getPropagationBehavior()) {
      case PROPAGATION_REQUIRES_NEW -> separate(enclosing);
      case PROPAGATION_NESTED -> inTransaction ? nest(enclosing) : separate(enclosing);
      case PROPAGATION_NOT_SUPPORTED -> without(enclosing);
      case PROPAGATION_SUPPORTS -> inTransaction ? join(enclosing) : without(enclosing);
      case PROPAGATION_NEVER -> {
        if (inTransaction) {
          throw calledInATransaction();
        }
        yield without(enclosing);
      }
      default -> inTransaction ? join(enclosing) : separate(enclosing);
    };
  }

  /** Joins without the manager, which would begin a new transaction if this one had just ended. */
  private @Nullable Object join(EnclosingTransactions enclosing) throws Exception {
    RollbackMark mark = new RollbackMark(enclosing.shared(), enclosing.own().values());
    return runBodyThenEnd(Context.empty(), () -> {}, mark::set);
  }

  private IllegalTransactionStateException calledInATransaction() {
    return new IllegalTransactionStateException(definition.getName()
        + " has propagation = NEVER, but was called in a transaction. Call it outside, or use"
        + " NOT_SUPPORTED.");
  }

  private @Nullable Object nest(EnclosingTransactions enclosing) throws Exception {
    RollbackMark mark = new RollbackMark(enclosing.shared(), enclosing.own().values());
    boolean markedBefore = mark.isSet();
    try (PrivateContext inner = PrivateContext.continuing(enclosing.shared());
        SiblingWatch siblings = SiblingWatch.start(enclosing, definition)) {
      Context context = inner.in(context());
      // Uncancellable: a savepoint that was created after a cancel could never be rolled back,
      // since the caller may have written again by then.
      ReactiveTransaction savepoint = uncancellable(
          () -> awaitSingle(manager.getReactiveTransaction(definition).contextWrite(context)));
      Rollback rollback = failure -> {
        mark.set(failure); // If the rollback fails, the mark stays and stops the commit.
        // Before and after, as shielded work can send a statement while the rollback is under way.
        enclosing.lenders().forEach(lender -> lender.onRollbackToSavepoint(inner.state()));
        finishSavepoint(enclosing, savepoint, manager.rollback(savepoint), context);
        enclosing.lenders().forEach(lender -> lender.onRollbackToSavepoint(inner.state()));
        if (!markedBefore) {
          mark.clear();
          siblings.failureIfSiblingWorkWasUndone(failure).ifPresent(mark::set);
        }
      };
      return runBodyThenEnd(
          context,
          () -> {
            if (!markedBefore) {
              refuseIfMarked(mark, rollback);
            }
            finishSavepoint(enclosing, savepoint, manager.commit(savepoint), context);
          },
          rollback);
    }
  }

  private @Nullable Object separate(EnclosingTransactions enclosing) throws Exception {
    try (PrivateContext inner = PrivateContext.holding(enclosing.others())) {
      Context context = inner.in(context());
      ReactiveTransaction transaction = begin(context);
      RollbackMark mark = new RollbackMark(inner.state(), inner.ownResources());
      Rollback rollback = failure -> finish(manager.rollback(transaction), context);
      return runBodyThenEnd(
          context,
          () -> {
            refuseIfMarked(mark, rollback);
            finish(manager.commit(transaction), context);
          },
          rollback);
    }
  }

  /**
   * Runs the body with no transaction, so that each statement borrows its own connection. Spring's
   * "empty" transaction, which shares one, is used only to keep other managers' transactions.
   */
  private @Nullable Object without(EnclosingTransactions enclosing) throws Exception {
    return enclosing.others().isEmpty()
        ? within(work -> work.contextWrite(TransactionContexts::removeFrom), body)
        : separate(enclosing);
  }

  /**
   * A cancel must end the wait for a connection, but a manager that is cancelled while it begins leaks
   * the connection. So the manager is never cancelled, and a transaction that it delivers after the
   * cancel is rolled back.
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

  private @Nullable Object runBodyThenEnd(
      Context context, Coroutine.OfVoid commit, Rollback rollback) throws Exception {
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
      logFailedRollback(e); // Logged too, since nobody reads the suppressed exceptions of a cancel.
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

  /** Does nothing if the transaction has ended, since its connection is then back in the pool. */
  private static void finishSavepoint(
      EnclosingTransactions enclosing,
      ReactiveTransaction savepoint,
      Mono<Void> releaseOrRollback,
      Context context)
      throws Exception {
    if (!savepoint.isNested() || enclosing.areCurrent()) {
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
