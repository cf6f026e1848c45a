package dev.loopbridge.reactor.internal.transaction;

import dev.loopbridge.internal.scheduler.Log;
import dev.loopbridge.internal.streams.SourceSubscriber;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.reactor.internal.ContextSubscriber;
import dev.loopbridge.reactor.internal.Relay;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import org.springframework.core.Ordered;
import org.springframework.transaction.ReactiveTransaction;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * A copy of a transaction's context, lent to one await at a time. Statements and {@code REQUIRED}
 * find the transaction's connection in it. {@code REQUIRES_NEW} suspends only the copy, so no other
 * await can land in the new transaction.
 *
 * <p>When the view closes, the copy is emptied, but its synchronizations stay active. Without
 * them, Spring would never release a connection that a later statement takes. With them, Spring
 * registers that connection here. The view then refuses it, or releases it when the await ends.
 *
 * <p>The transaction's monitor guards all state.
 */
final class TransactionView implements TransactionSynchronization, Ordered {
  private final Transaction transaction;
  private final SharedContext shared;
  private final Context entries = TransactionContexts.newEntries();
  private final TransactionContext copy = entries.get(TransactionContext.class);
  private final Synchronizations synchronizations = new Synchronizations();

  // The resources and synchronizations that the copy had at its last merge with the transaction.
  private Map<Object, Object> mergedResources = new HashMap<>(0);
  private List<TransactionSynchronization> inherited = new ArrayList<>(0);
  /** The synchronizations registered since the last merge, or since the view closed. */
  private final List<TransactionSynchronization> added = new ArrayList<>(0);

  private @Nullable Loan<?> loan;
  private boolean suspended;
  /** A view closes with its transaction, or earlier if its await must be refused. */
  private boolean closed;
  /** For a statement that no await covers. Nothing would release its connection. */
  private Refusal refusalWithoutLoan = Refusal.LATE;

  TransactionView(Transaction transaction, SharedContext shared) {
    this.transaction = transaction;
    this.shared = shared;
    copy.setSynchronizations(synchronizations);
  }

  /** Returns a closed view, for a task whose statements must fail. */
  static TransactionView refusing(Transaction transaction, SharedContext shared, Refusal refusal) {
    TransactionView view = new TransactionView(transaction, shared);
    view.closed = true;
    view.refusalWithoutLoan = refusal;
    return view;
  }

  /** Returns whether {@code context} has a view, in which no further transaction has been begun. */
  static boolean isUnsuspendedIn(Context context) {
    return TransactionContexts.stateIn(context).getSynchronizations() instanceof Synchronizations;
  }

  private boolean isOpen() {
    return !closed && transaction.isOpen();
  }

  boolean isOf(SharedContext other) {
    return other == shared;
  }

  Context addTo(Context context) {
    return context.putAll(entries.readOnly());
  }

  /** Returns whether another transaction has taken this one's place in the copy. */
  boolean isSuspended() {
    return suspended;
  }

  /** Lends this view to one await, by a task that has the Context of {@code body}. */
  <T> ContextSubscriber<T> lendTo(
      Publisher<? extends T> source,
      SourceSubscriber<T> subscriber,
      Context context,
      Participant body) {
    if (isOpen()) {
      mergedResources = shared.copyTo(copy);
      inherited = transaction.sharedSynchronizations();
    }
    Loan<T> started = new Loan<>(source, subscriber, addTo(context), body);
    loan = started;
    transaction.subscribing.add(started);
    return started;
  }

  /** Merges what was bound in the copy into the transaction. Returns false if that is not possible. */
  boolean share() {
    Map<Object, Object> now = suspended ? null : TransactionContexts.resourcesOf(copy);
    if (now == null || !shared.merge(mergedResources, now)) {
      return false;
    }
    transaction.share(added);
    mergedResources = now;
    inherited.addAll(added);
    added.clear();
    return true;
  }

  void replace(Object key, Object resource, Object replacement) {
    if (copy.getResources().replace(key, resource, replacement)) {
      mergedResources.replace(key, resource, replacement);
    }
  }

  private Participant join(@Nullable Loan<?> awaiter) {
    synchronized (transaction) {
      if (isOpen()) {
        share();
      }
      return new Participant(transaction, shared, awaiter);
    }
  }

  void onRollbackToSavepoint(TransactionContext savepoint) {
    if (loan != null && shared.isInside(savepoint)) {
      loan.uses.onRollbackToSavepoint();
    }
  }

  void closeIfUndone() {
    if (loan != null && loan.refusal() != null) {
      close();
    }
  }

  void close() {
    if (closed) {
      return;
    }
    closed = true;
    inherited.addAll(added);
    added.clear();
    if (!suspended) {
      empty();
    }
  }

  private void empty() {
    copy.getResources().clear();
    copy.setActualTransactionActive(false);
    copy.setCurrentTransactionName(null);
    copy.setCurrentTransactionIsolationLevel(null);
    copy.setCurrentTransactionReadOnly(false);
  }

  private void endLoan(Loan<?> ended, boolean sourceHasEnded) {
    List<TransactionSynchronization> over = new ArrayList<>(0);
    synchronized (transaction) {
      if (loan != ended) {
        return;
      }
      loan = null;
      if (!isOpen()) {
        over.addAll(added);
      } else if (share()) {
        if (sourceHasEnded) {
          transaction.giveBack(this);
        }
      } else if (!suspended) {
        // Concurrent awaits have each bound a connection. Keeping them all could drain the pool.
        added.stream().filter(TransactionView::releasesConnection).forEach(over::add);
        over.forEach(transaction::unregister);
      }
      added.removeAll(over);
    }
    if (!over.isEmpty()) {
      complete(over);
    }
  }

  private static boolean releasesConnection(TransactionSynchronization synchronization) {
    return synchronization.getClass().getName().startsWith("org.springframework.r2dbc.");
  }

  private void complete(List<TransactionSynchronization> over) {
    Flux.fromIterable(over)
        .concatMapDelayError(each -> each.afterCompletion(STATUS_UNKNOWN))
        .contextWrite(entries)
        .subscribe(null, error -> Log.warn("A connection could not be released", error));
  }

  private void checkMayRunOutside() {
    Refusal refusal = loan == null ? refusalWithoutLoan : loan.refusal();
    if (refusal != null) {
      throw refusal.toException();
    }
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  public Mono<Void> suspend() {
    return Mono.fromRunnable(() -> {
      synchronized (transaction) {
        if (!isOpen()) {
          checkMayRunOutside();
        } else if (loan != null && !loan.uses.isEmpty()) {
          // The operator that is suspending the transaction was counted as a use of it.
          loan.countUses(-1);
        }
        suspended = true;
      }
    });
  }

  @Override
  public Mono<Void> resume() {
    return Mono.fromRunnable(() -> {
      synchronized (transaction) {
        suspended = false;
        copy.setSynchronizations(synchronizations);
        if (!isOpen()) {
          empty();
        }
      }
    });
  }

  /** The copy's set, which passes what is registered on to the transaction. */
  final class Synchronizations extends AbstractSet<TransactionSynchronization> {
    Participant join(@Nullable Loan<?> awaiter) {
      return TransactionView.this.join(
          awaiter != null && awaiter.isOf(transaction) ? awaiter : null);
    }

    void checkNotRefused() {
      synchronized (transaction) {
        if (!isOpen()) {
          checkMayRunOutside();
        }
      }
    }

    @Override
    public boolean add(TransactionSynchronization next) {
      synchronized (transaction) {
        if (next == TransactionView.this || inherited.contains(next) || added.contains(next)) {
          return false;
        }
        if (isOpen()) {
          transaction.register(next);
        } else {
          checkMayRunOutside();
          copy.getResources().clear(); // Or the second of two concurrent statements could not bind.
        }
        return added.add(next);
      }
    }

    @Override
    public Iterator<TransactionSynchronization> iterator() {
      List<TransactionSynchronization> all = new ArrayList<>(List.of(TransactionView.this));
      synchronized (transaction) {
        if (isOpen()) {
          all.addAll(inherited);
        }
        all.addAll(added);
      }
      return List.copyOf(all).iterator();
    }

    @Override
    public int size() {
      synchronized (transaction) {
        return 1 + (isOpen() ? inherited.size() : 0) + added.size();
      }
    }
  }

  /** The subscriber of one await. It borrows the view until its last signal or its cancel. */
  final class Loan<T> extends ContextSubscriber<T> {
    private final Participant body;
    private final TaskState<?> task;
    /** Whether the task was the body's own work when the await began. */
    private final boolean owned;

    private final List<TaskState<?>> lineage;
    private final Uses uses = new Uses(transaction);

    Loan(
        Publisher<? extends T> source,
        SourceSubscriber<T> subscriber,
        Context context,
        Participant body) {
      super(source, subscriber, context);
      this.body = body;
      this.task = subscriber.task();
      this.owned = body.owns(task);
      this.lineage = body.lineageOf(task);
    }

    /** Returns why this await's statements must fail, if they must. */
    @Nullable
    Refusal refusal() {
      if (loan != this) {
        return null;
      }
      // An await that outlives its body is a shielded toFuture, or belongs to a shielded task.
      if (uses.areUndone() && body.hasBodyEnded()) {
        return Refusal.UNDONE;
      }
      if (!task.isDone()) {
        return body.refusalFor(task);
      }
      return owned ? body.refusalForOwnWork() : body.refusalForShielded(lineage);
    }

    private void onUse() {
      synchronized (transaction) {
        if (isOpen() && !suspended) {
          countUses(1);
        }
      }
    }

    void countUses(int change) {
      uses.add(change);
      lineage.forEach(each -> shared.usesOf(each).add(change));
      if (owned) {
        body.countUses(change);
      }
    }

    SharedContext sharedContext() {
      return shared;
    }

    boolean isOf(Transaction other) {
      return other == transaction;
    }

    /** Returns whether a body that finds {@code current} is in the same transaction as this await. */
    boolean isStillIn(TransactionContext current) {
      synchronized (transaction) {
        return current == copy ? !suspended : shared.is(current) && !transaction.isOpen();
      }
    }

    Participant join() {
      return TransactionView.this.join(this);
    }

    @Override
    public void subscribe() {
      try {
        super.subscribe();
      } finally {
        transaction.subscribing.remove(this);
      }
    }

    @Override
    protected Context withOwnEntries(Context context) {
      Context all = super.withOwnEntries(context).put(Loan.class, this);
      return new WatchedContext(all, copy, this::onUse);
    }

    @Override
    public void onSubscribe(Subscription subscription) {
      super.onSubscribe(new Relay(subscription, () -> {
        try {
          subscription.cancel();
        } finally {
          endLoan(this, false);
        }
      }));
    }

    @Override
    public void onNext(T item) {
      if (item instanceof ReactiveTransaction) {
        synchronized (transaction) {
          if (suspended) {
            body.stayIn(TransactionView.this);
          }
        }
      }
      super.onNext(item);
    }

    @Override
    public void onError(Throwable error) {
      endLoan(this, true);
      super.onError(error);
    }

    @Override
    public void onComplete() {
      endLoan(this, true);
      super.onComplete();
    }
  }
}
