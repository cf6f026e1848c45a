package dev.loopbridge.rxjava;

import static java.util.Objects.requireNonNull;

import io.reactivex.rxjava3.core.CompletableObserver;
import io.reactivex.rxjava3.core.FlowableSubscriber;
import io.reactivex.rxjava3.core.MaybeObserver;
import io.reactivex.rxjava3.core.Observer;
import io.reactivex.rxjava3.core.SingleObserver;
import io.reactivex.rxjava3.disposables.Disposable;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/**
 * An inlet as the consumer of any of RxJava's types. Those without back-pressure ignore requests,
 * which suits an inlet: it asks for an item at once, and takes what it gets.
 */
final class InletObserver<T>
    implements FlowableSubscriber<T>,
        Observer<T>,
        SingleObserver<T>,
        MaybeObserver<T>,
        CompletableObserver,
        Subscription {
  private final Subscriber<? super T> inlet;
  // Written before the inlet can cancel.
  private @Nullable Disposable upstream;

  InletObserver(Subscriber<? super T> inlet) {
    this.inlet = inlet;
  }

  @Override
  public void onSubscribe(Subscription subscription) {
    inlet.onSubscribe(subscription);
  }

  @Override
  public void onSubscribe(Disposable disposable) {
    if (disposable == Disposable.disposed()) {
      // Ready sources, such as just(), pass this constant. An inlet that never hears of it has
      // nothing to cancel, which is right, and need not prepare for a cancel, which is quick.
      return;
    }
    if (upstream == null) {
      upstream = disposable;
      inlet.onSubscribe(this);
    } else {
      disposable.dispose();
    }
  }

  @Override
  public void onNext(T item) {
    inlet.onNext(item);
  }

  @Override
  public void onSuccess(T item) {
    inlet.onNext(item);
    inlet.onComplete();
  }

  @Override
  public void onError(Throwable error) {
    inlet.onError(error);
  }

  @Override
  public void onComplete() {
    inlet.onComplete();
  }

  @Override
  public void request(long n) {}

  @Override
  public void cancel() {
    requireNonNull(upstream).dispose();
  }
}
