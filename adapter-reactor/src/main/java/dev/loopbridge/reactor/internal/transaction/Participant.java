package dev.loopbridge.reactor.internal.transaction;

import dev.loopbridge.internal.streams.SourceSubscriber;
import dev.loopbridge.internal.task.Scope;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.reactor.internal.ContextSubscriber;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.util.context.Context;

/**
 * One body in a Spring transaction. Once the body is cancelled, the transaction waits for it to end.
 *
 * <p>A body can still outlive the transaction. If the transaction gave up waiting, the body is
 * <i>late</i>, and its statements fail. If the body was never cancelled, as under {@code cache()},
 * its statements run outside the transaction.
 */
public final class Participant {
  private final Transaction transaction;
  private final SharedContext shared;
  /** Whether this body is being awaited by one that is late. */
  private final BooleanSupplier awaiterIsLate;

  // All under the transaction's monitor.
  /** Set while the body or its work runs. */
  private @Nullable TaskState<?> body;

  private boolean cancelled;
  /** The view in which the body began another transaction by calling a manager itself. */
  private @Nullable TransactionView viewOfManualTransaction;

  Participant(Transaction transaction, SharedContext shared, BooleanSupplier awaiterIsLate) {
    this.transaction = transaction;
    this.shared = shared;
    this.awaiterIsLate = awaiterIsLate;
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
      return isOutside(owns(task)) ? TransactionContexts.removeFrom(context) : context;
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
      boolean owned = owns(subscriber.task());
      return isOutside(owned)
          ? new ContextSubscriber<>(source, subscriber, TransactionContexts.removeFrom(context))
          : transaction.takeView(shared).lendTo(source, subscriber, context, this, owned);
    }
  }

  private boolean owns(TaskState<?> task) {
    return body != null && Scope.isWorkOf(body, task);
  }

  private boolean isOutside(boolean owned) {
    return !transaction.admitsAwaits() && !(owned && isLate());
  }

  /** Call this under the transaction's monitor, and only once the transaction is closing. */
  boolean isLate() {
    return body != null && (cancelled || awaiterIsLate.getAsBoolean());
  }

  /** Under the monitor. The body's awaits use {@code view} until the transaction begun there ends. */
  void stayIn(TransactionView view) {
    viewOfManualTransaction = view;
  }
}
