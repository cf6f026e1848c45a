package dev.loopbridge.spring.internal.transaction;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.support.ResourceHolderSupport;
import reactor.core.publisher.Mono;

/**
 * Says that a transaction must not commit, since a part of it has failed. Spring's reactive managers
 * set a rollback-only flag on their resources, but never read it, so the starter does.
 */
final class RollbackMark {
  private static final String REASON = " was rolled back, because a method that joined it failed."
      + " To go on after such a failure, give that method propagation = NESTED or REQUIRES_NEW, or"
      + " name the exception in its noRollbackFor.";

  private final TransactionContext state;
  private final List<ResourceHolderSupport> resources;

  RollbackMark(TransactionContext state, Collection<Object> resources) {
    this.state = state;
    this.resources = resources.stream()
        .filter(ResourceHolderSupport.class::isInstance)
        .map(ResourceHolderSupport.class::cast)
        .toList();
  }

  boolean isSet() {
    return resources.stream().anyMatch(ResourceHolderSupport::isRollbackOnly);
  }

  void set(Throwable cause) {
    resources.forEach(ResourceHolderSupport::setRollbackOnly);
    Set<TransactionSynchronization> synchronizations = state.getSynchronizations();
    if (synchronizations != null && veto().isEmpty()) {
      synchronizations.add(new Veto(cause));
    }
  }

  void clear() {
    resources.forEach(ResourceHolderSupport::resetRollbackOnly);
    veto().ifPresent(veto -> requireNonNull(state.getSynchronizations()).remove(veto));
  }

  UnexpectedRollbackException refusal(@Nullable String name) {
    UnexpectedRollbackException refusal = new UnexpectedRollbackException(name + REASON);
    veto().ifPresent(veto -> refusal.initCause(veto.cause));
    return refusal;
  }

  private Optional<Veto> veto() {
    return Synchronizations.ofType(Veto.class, state).findFirst();
  }

  /** Stops the commit of a transaction that an operator or a reactive method began. */
  private static final class Veto implements TransactionSynchronization, Ordered {
    private final Throwable cause;

    Veto(Throwable cause) {
      this.cause = cause;
    }

    @Override
    public int getOrder() {
      return HIGHEST_PRECEDENCE;
    }

    @Override
    public Mono<Void> beforeCommit(boolean readOnly) {
      // Not a TransactionException, since the manager would then skip the rollback.
      return Mono.error(new IllegalStateException("The transaction" + REASON, cause));
    }
  }
}
