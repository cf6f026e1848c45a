package dev.loopbridge.spring.internal.transaction;

import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.context;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static java.util.Objects.requireNonNullElse;
import static java.util.function.Function.identity;
import static org.springframework.transaction.TransactionDefinition.ISOLATION_DEFAULT;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NEVER;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_SUPPORTS;

import dev.loopbridge.Async;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.reactor.internal.transaction.TransactionContexts;
import dev.loopbridge.reactor.internal.transaction.UnfinishedWork;
import dev.loopbridge.spring.internal.Failures;
import dev.loopbridge.spring.internal.Kernel;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.ReactiveTransaction;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.interceptor.DelegatingTransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttribute;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * One call of a plain {@code @Transactional} method. Its steps are strictly in order: begin, the body
 * and all its work, the listeners before the commit, commit or rollback, the later listeners, return.
 * A cancel cuts only the body and the listeners before the commit short.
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
  /** The attribute with a name. It stays an attribute, since MongoDB's manager reads its labels. */
  private final TransactionDefinition definition;

  private final Coroutine<@Nullable Object> body;
  private final BiConsumer<Throwable, TransactionExecution> onRollback;

  private final UnfinishedWork unfinished = new UnfinishedWork();

  @SuppressWarnings("serial") // Its superclass is Serializable, but it is never serialized.
  TransactionalCall(
      ReactiveTransactionManager manager,
      TransactionAttribute attribute,
      String name,
      Coroutine<@Nullable Object> body,
      BiConsumer<Throwable, TransactionExecution> onRollback) {
    this.manager = manager;
    this.attribute = attribute;
    this.definition = new DelegatingTransactionAttribute(attribute) {
      @Override
      public String getName() {
        return requireNonNullElse(super.getName(), name);
      }
    };
    this.body = body;
    this.onRollback = onRollback;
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
    return runBodyThenEnd(identity(), new Unmanaged(definition, true), () -> {}, mark::set);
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
          inner::in,
          savepoint,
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
    TransactionEvents events = new TransactionEvents();
    try (PrivateContext inner = PrivateContext.holding(enclosing.others())) {
      Context context = inner.in(context());
      ReactiveTransaction transaction = begin(context);
      inner.register(events);
      RollbackMark mark = new RollbackMark(inner.state(), inner.ownResources());
      Rollback rollback = failure -> finish(manager.rollback(transaction), context);
      return runBodyThenEnd(
          inner::in,
          transaction,
          () -> {
            refuseIfMarked(mark, rollback);
            rollBackIfFails(() -> events.deliverBeforeCommit(inner::in), rollback);
            refuseIfMarked(mark, rollback); // A listener's methods can have set it.
            finish(manager.commit(transaction), context);
          },
          rollback);
    } finally {
      events.deliverAfterCompletion();
    }
  }

  /**
   * Runs the body with no transaction of this manager. Spring's "empty" transaction holds one
   * connection for all statements, so it is begun only if it has something to carry: the
   * transactions of other managers, or settings that a routing connection factory may read.
   */
  private @Nullable Object without(EnclosingTransactions enclosing) throws Exception {
    Unmanaged none = new Unmanaged(definition, false);
    if (enclosing.own().isEmpty() && enclosing.isSynchronizationActive()) {
      return runBodyThenEnd(identity(), none, () -> {}, failure -> {});
    }
    boolean hasSettings =
        definition.isReadOnly() || definition.getIsolationLevel() != ISOLATION_DEFAULT;
    return hasSettings || !enclosing.others().isEmpty()
        ? separate(enclosing)
        : runBodyThenEnd(TransactionContexts::removeFrom, none, () -> {}, failure -> {});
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

  @SuppressWarnings("NullAway") // NullAway cannot see that a Coroutine may return null.
  private @Nullable Object runBodyThenEnd(
      Function<Context, Context> enter,
      TransactionExecution transaction,
      Coroutine.OfVoid commit,
      Rollback rollback)
      throws Exception {
    Object result;
    try {
      result = within(work -> work.contextWrite(enter.andThen(unfinished::addTo)), body);
    } catch (Exception | Error failure) {
      boolean spared = !RollbackRules.rollsBackOn(attribute, failure);
      if (spared && !(transaction.hasTransaction() && hasCutTasksShort(failure))) {
        commitDespite(failure, commit);
        throw failure;
      }
      if (!(failure instanceof CancelledError)) {
        onRollback.accept(failure, transaction);
      }
      if (spared) {
        UnexpectedRollbackException refusal = leftTaskUnfinished(failure);
        rollBackAfter(refusal, rollback);
        throw refusal;
      }
      rollBackAfter(failure, rollback);
      throw failure;
    }
    try {
      commit.await();
    } catch (Exception | Error failure) {
      Kernel.discard(result);
      throw failure;
    }
    return result;
  }

  private boolean hasCutTasksShort(Throwable failure) {
    return Failures.causalChain(failure).anyMatch(unfinished::wasLeftBy);
  }

  private UnexpectedRollbackException leftTaskUnfinished(Throwable spared) {
    return new UnexpectedRollbackException(
        definition.getName() + " was rolled back despite its noRollbackFor, because the exception"
            + " left one of its tasks unfinished. Await the tasks before you throw.",
        spared);
  }

  private void rollBackIfFails(Coroutine.OfVoid step, Rollback rollback) throws Exception {
    try {
      step.await();
    } catch (Exception | Error failure) {
      rollBackAfter(failure, rollback);
      throw failure;
    }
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
    } catch (Exception | Error e) {
      if (e instanceof TransactionSystemException system
          && system.getApplicationException() == null) {
        system.initApplicationException(failure);
      } else if (e != failure) {
        e.addSuppressed(failure);
      }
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

  /** Describes a call for which the manager was not asked to begin anything. */
  private record Unmanaged(TransactionDefinition definition, boolean hasTransaction)
      implements TransactionExecution {
    @Override
    public String getTransactionName() {
      return String.valueOf(definition.getName());
    }

    @Override
    public boolean isNewTransaction() {
      return false;
    }

    @Override
    public boolean isReadOnly() {
      return definition.isReadOnly();
    }
  }

  private interface Rollback {
    void after(Throwable failure) throws Exception;
  }
}
