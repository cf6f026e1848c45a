package dev.loopbridge.reactor.internal.transaction;

import dev.loopbridge.internal.streams.SourceSubscriber;
import dev.loopbridge.internal.task.Scope;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.reactor.internal.ContextSubscriber;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.util.context.Context;

/**
 * One body in a Spring transaction. Once the body is cancelled, the transaction waits for it to end.
 *
 * <p>A body can still outlive the transaction. If the transaction gave up waiting, the body is
 * <i>late</i>, and its statements fail. If the body was never cancelled, as under {@code cache()},
 * its statements run outside the transaction.
 *
 * <p>Work that the body has shielded runs outside too, unless a rollback has <i>undone</i> one of its
 * statements. Then its further statements fail.
 */
public final class Participant {
  private final Transaction transaction;
  private final SharedContext shared;
  /** The await in this transaction that has subscribed to the body, and whose fate it shares. */
  private final TransactionView.@Nullable Loan<?> awaiter;

  // All under the transaction's monitor.
  /** Set while the body or its work runs. */
  private @Nullable TaskState<?> body;

  private boolean cancelled;
  /** The view in which the body began another transaction by calling a manager itself. */
  private @Nullable TransactionView viewOfManualTransaction;

  Participant(
      Transaction transaction, SharedContext shared, TransactionView.@Nullable Loan<?> awaiter) {
    this.transaction = transaction;
    this.shared = shared;
    this.awaiter = awaiter;
  }

  /** Returns the participant for a body that is subscribed to with {@code context}, if it is one. */
  public static @Nullable Participant in(Context context) {
    return SpringTx.isIn(context) ? Transaction.join(context) : null;
  }

  /** Returns the Context for the body to keep. It leaves out the view, which belongs to one await. */
  public Context contextFrom(Context ofSubscriber) {
    return shared.putInto(ofSubscriber.delete(TransactionView.Loan.class));
  }

  /** Returns {@code context} as {@code task} should see it: without a transaction that it has left. */
  public Context asSeenBy(TaskState<?> task, Context context) {
    synchronized (transaction) {
      Refusal refusal = refusalFor(task);
      if (refusal != null) {
        return TransactionView.refusing(transaction, shared, refusal).addTo(context);
      }
      return transaction.admitsAwaits() ? context : TransactionContexts.removeFrom(context);
    }
  }

  public void onStart(TaskState<?> started) {
    synchronized (transaction) {
      body = started;
      if (cancelled) {
        transaction.cleanUps.add(this);
      }
    }
  }

  public void onCancel() {
    synchronized (transaction) {
      cancelled |= !transaction.isCompleted();
      if (body != null) {
        transaction.cleanUps.add(this);
      }
    }
  }

  public void onEnd() {
    synchronized (transaction) {
      body = null;
    }
    transaction.cleanUps.remove(this);
  }

  /** Returns the subscriber for one await, by the body or by any task that has its Context. */
  public <T> ContextSubscriber<T> subscriberFor(
      Publisher<? extends T> source, SourceSubscriber<T> subscriber, Context context) {
    synchronized (transaction) {
      if (viewOfManualTransaction != null && viewOfManualTransaction.isSuspended()) {
        return new ContextSubscriber<>(source, subscriber, viewOfManualTransaction.addTo(context));
      }
      Refusal refusal = refusalFor(subscriber.task());
      if (refusal == null && !transaction.admitsAwaits()) {
        return new ContextSubscriber<>(source, subscriber, TransactionContexts.removeFrom(context));
      }
      TransactionView view = refusal == null
          ? transaction.takeView(shared)
          : TransactionView.refusing(transaction, shared, refusal);
      return view.lendTo(source, subscriber, context, this);
    }
  }

  // ---- Under the transaction's monitor

  /** Returns whether {@code task} is the body or its work, as opposed to shielded. */
  boolean owns(TaskState<?> task) {
    TaskState<?> at = task;
    while (at != null && at != body) {
      at = Scope.enclosingTask(at);
    }
    return at != null;
  }

  /** Returns why the statements of {@code task}, which is running, must fail, if they must. */
  @Nullable
  Refusal refusalFor(TaskState<?> task) {
    return owns(task) ? refusalForOwnWork() : refusalForShielded(lineageOf(task));
  }

  @Nullable
  Refusal refusalForShielded(List<TaskState<?>> lineage) {
    boolean undone = !lineage.isEmpty() && shared.hasUndoneUsesOf(lineage.get(lineage.size() - 1));
    return undone ? Refusal.UNDONE : null;
  }

  @Nullable
  Refusal refusalForOwnWork() {
    if (body != null && cancelled && !transaction.admitsAwaits()) {
      return Refusal.LATE;
    }
    return body == null || awaiter == null ? null : awaiter.refusal();
  }

  /**
   * Returns {@code task} and the tasks around it, innermost first, without the body. Any of them may
   * be shielded later. If {@code task} is shielded now, the last one is what was passed to shield.
   */
  List<TaskState<?>> lineageOf(TaskState<?> task) {
    List<TaskState<?>> lineage = new ArrayList<>(0);
    for (TaskState<?> at = task; at != null && at != body; at = Scope.enclosingTask(at)) {
      lineage.add(at);
    }
    return lineage;
  }

  /** A use of the transaction by the body's own work is also a use by the await above the body. */
  void countUses(int change) {
    if (awaiter != null) {
      awaiter.countUses(change);
    }
  }

  boolean hasBodyEnded() {
    return body == null || body.isDone();
  }

  /** The body's awaits use {@code view} until the transaction begun there ends. */
  void stayIn(TransactionView view) {
    viewOfManualTransaction = view;
  }
}
