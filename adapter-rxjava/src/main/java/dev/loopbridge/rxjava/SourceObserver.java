package dev.loopbridge.rxjava;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.streams.RxWindows;
import dev.loopbridge.internal.streams.SourceSubscriber;
import io.reactivex.rxjava3.core.CompletableObserver;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.FlowableSubscriber;
import io.reactivex.rxjava3.core.MaybeObserver;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Observer;
import io.reactivex.rxjava3.core.SingleObserver;
import io.reactivex.rxjava3.disposables.Disposable;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/**
 * Our subscriber as the consumer of any of RxJava's types. Those without back-pressure ignore requests,
 * which suits that subscriber: it asks for an item at once, and takes what it gets.
 */
final class SourceObserver<T>
    implements FlowableSubscriber<T>,
        Observer<T>,
        SingleObserver<T>,
        MaybeObserver<T>,
        CompletableObserver,
        Subscription {
  private final Subscriber<? super T> subscriber;
  // Written before the subscriber can cancel.
  private @Nullable Disposable upstream;

  SourceObserver(Subscriber<? super T> subscriber) {
    this.subscriber = subscriber;
  }

  private static boolean isWindow(Object value) {
    return (value instanceof Flowable || value instanceof Observable) && RxWindows.isOne(value);
  }

  @Override
  public void onSubscribe(Subscription subscription) {
    subscriber.onSubscribe(subscription);
  }

  @Override
  public void onSubscribe(Disposable disposable) {
    if (disposable == Disposable.disposed()) {
      // Ready sources, such as just(), pass this constant. A subscriber that never hears of it has
      // nothing to cancel, which is right, and need not prepare for a cancel, which is quick.
      return;
    }
    if (upstream == null) {
      upstream = disposable;
      subscriber.onSubscribe(this);
    } else {
      disposable.dispose();
    }
  }

  @Override
  public void onNext(T item) {
    if (isFitForATask(item)) {
      subscriber.onNext(item);
    }
  }

  private boolean isFitForATask(T item) {
    if (isWindow(item) && subscriber instanceof SourceSubscriber<?> ours) {
      ours.stop(RxWindows.tooLateForATask());
      return false;
    }
    return true;
  }

  @Override
  public void onSuccess(T item) {
    if (isFitForATask(item)) {
      subscriber.onNext(item);
      subscriber.onComplete();
    }
  }

  @Override
  public void onError(Throwable error) {
    subscriber.onError(error);
  }

  @Override
  public void onComplete() {
    subscriber.onComplete();
  }

  @Override
  public void request(long n) {}

  @Override
  public void cancel() {
    requireNonNull(upstream).dispose();
  }
}
