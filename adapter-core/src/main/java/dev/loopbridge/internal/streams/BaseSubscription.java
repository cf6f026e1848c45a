package dev.loopbridge.internal.streams;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.task.Cancel;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/**
 * Our side of a subscription: counts demand, and settles the race between the last signal and a
 * cancel. A last value is held until there is demand; completion and errors need none.
 */
abstract class BaseSubscription<T> implements Subscription {
  private enum State {
    OPEN,
    HOLDING,
    CLOSED
  }

  @SuppressWarnings("rawtypes")
  private static final AtomicReferenceFieldUpdater<BaseSubscription, State> STATE =
      AtomicReferenceFieldUpdater.newUpdater(BaseSubscription.class, State.class, "state");

  @SuppressWarnings("rawtypes")
  private static final AtomicLongFieldUpdater<BaseSubscription> REQUESTED =
      AtomicLongFieldUpdater.newUpdater(BaseSubscription.class, "requested");

  final Subscriber<? super T> subscriber;
  final Host host;

  // The thread that sets CLOSED sends the last signal, if any, and sees to a held value.
  private volatile State state = State.OPEN;
  private @Nullable T held;
  /** All demand so far, saturating. */
  private volatile long requested;
  /** What the subscriber did wrong, if anything. It becomes the last signal. */
  private volatile @Nullable Throwable fault;
  /** Signals only. What {@code onNext} threw, to be reported if a cancel prevents the last signal. */
  private @Nullable Throwable unreported;

  BaseSubscription(Subscriber<? super T> subscriber, Host host) {
    this.subscriber = subscriber;
    this.host = host;
  }

  /** Starts the work, which must lead to {@link #finish}. May follow {@link #stop}. */
  abstract void start();

  /** Stops the work without waiting. It must still lead to {@link #finish}, if there is a fault. */
  abstract void stop();

  abstract void discard(T item);

  void onDemand() {}

  /** Called just before the subscriber is told what was passed to {@link #finish}. */
  void onDelivery() {}

  final void open() {
    Headroom.ensure();
    subscriber.onSubscribe(this);
    if (isOpen()) {
      start(); // Only now, so that no signal overlaps onSubscribe (§1.3).
    }
  }

  final boolean isOpen() {
    return state == State.OPEN;
  }

  final long requested() {
    return requested;
  }

  @Override
  public final void request(long n) {
    Headroom.ensure();
    if (n <= 0) {
      fault(new IllegalArgumentException("§3.9: a request must be positive, but was " + n + "."));
      return;
    }
    REQUESTED.accumulateAndGet(
        this, n, (sum, more) -> sum + more < 0 ? Long.MAX_VALUE : sum + more);
    if (state == State.HOLDING) {
      releaseHeld();
    } else {
      onDemand();
    }
  }

  @Override
  public final void cancel() {
    Headroom.ensure();
    State before = STATE.getAndSet(this, State.CLOSED);
    if (before == State.OPEN) {
      stop();
    } else if (before == State.HOLDING) {
      discard(requireNonNull(held));
    }
  }

  /** Stops the work, and then signals {@code error}, so that nobody downstream hangs. */
  final void fault(Throwable error) {
    if (fault == null) {
      fault = error;
    }
    if (state == State.HOLDING) {
      releaseHeld();
    } else if (isOpen()) {
      stop();
    }
  }

  /** Takes what {@code onNext} threw for an item that is not the last signal's. */
  final void onNextThrew(Throwable thrown) {
    Throwable signal = signalFor(thrown);
    unreported = signal == thrown ? thrown : null;
    fault(signal);
  }

  /**
   * An operator that an exception has passed through may be stuck in its drain loop, and then drops
   * all further signals. So the exception is reported (§2.13), and the signal is a stand-in.
   */
  private Throwable signalFor(Throwable thrownByOnNext) {
    String type = subscriber.getClass().getName();
    boolean operator = subscriber instanceof Subscription
        || type.startsWith("reactor.core.")
        || type.startsWith("io.reactivex.");
    if (!operator) {
      return thrownByOnNext;
    }
    report(thrownByOnNext);
    return new IllegalStateException("A subscriber's onNext threw " + thrownByOnNext
        + ", which has been reported. Catch it there, or move that code into an operator.");
  }

  /**
   * Sends the last signal: {@code error}, or else {@code value} if any and completion. Returns false
   * if the subscriber will not get it, and the caller must discard or report it.
   */
  final boolean finish(@Nullable T value, @Nullable Throwable error) {
    Throwable subscribersFault = fault;
    if (subscribersFault == null && value != null && requested == 0) {
      held = value;
      if (!STATE.compareAndSet(this, State.OPEN, State.HOLDING)) {
        return false;
      }
      if (requested > 0 || fault != null) {
        releaseHeld();
      }
      return true;
    }
    if (!STATE.compareAndSet(this, State.OPEN, State.CLOSED)) {
      if (unreported != null) {
        report(unreported);
      }
      return false;
    }
    if (subscribersFault != null) {
      signal(null, subscribersFault);
      return false;
    }
    onDelivery();
    signal(value, error);
    return true;
  }

  private void releaseHeld() {
    if (STATE.compareAndSet(this, State.HOLDING, State.CLOSED)) {
      T value = requireNonNull(held);
      Throwable subscribersFault = fault;
      if (subscribersFault != null) {
        discard(value);
      } else {
        onDelivery();
      }
      signal(subscribersFault == null ? value : null, subscribersFault);
    }
  }

  private void signal(@Nullable T value, @Nullable Throwable error) {
    Throwable failure = error;
    if (value != null) {
      try {
        subscriber.onNext(value);
      } catch (Throwable thrown) {
        failure = signalFor(thrown);
      }
    }
    try {
      if (failure == null) {
        subscriber.onComplete();
      } else {
        subscriber.onError(Cancel.forOutsiders(failure));
      }
    } catch (Throwable thrown) {
      report(thrown);
    }
  }

  /** Takes an error that the subscriber cannot. */
  void report(Throwable error) {
    host.droppedErrors().accept(error);
  }
}
