package dev.loopbridge.rxjava;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.streams.Origin;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.CompletableObserver;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.MaybeObserver;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.core.SingleObserver;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** An origin of at most one value, as each of the three types that RxJava has for that. */
final class OneValue {
  /** Lets an await see through the type to the origin. */
  interface FromOrigin {
    Origin<?> origin();
  }

  private OneValue() {}

  static <T> Single<T> single(Origin<T> origin) {
    return RxJavaPlugins.onAssembly(new CoroutineSingle<>(origin));
  }

  static <T> Maybe<T> maybe(Origin<T> origin) {
    return RxJavaPlugins.onAssembly(new CoroutineMaybe<>(origin));
  }

  static Completable completable(Origin<?> origin) {
    return RxJavaPlugins.onAssembly(new CoroutineCompletable(origin));
  }

  static NullPointerException noValue() {
    return new NullPointerException(
        "The result was null, which a Single cannot signal. Use maybe(...) or toMaybe(...).");
  }

  private static final class CoroutineSingle<T> extends Single<T> implements FromOrigin {
    private final Origin<T> origin;

    CoroutineSingle(Origin<T> origin) {
      this.origin = origin;
    }

    @Override
    public Origin<?> origin() {
      return origin;
    }

    @Override
    protected void subscribeActual(SingleObserver<? super T> observer) {
      origin.subscribe(
          new Relay<T>(
              observer::onSubscribe,
              observer::onSuccess,
              observer::onError,
              () -> observer.onError(noValue())),
          RxHost.ofThisThread());
    }
  }

  private static final class CoroutineMaybe<T> extends Maybe<T> implements FromOrigin {
    private final Origin<T> origin;

    CoroutineMaybe(Origin<T> origin) {
      this.origin = origin;
    }

    @Override
    public Origin<?> origin() {
      return origin;
    }

    @Override
    protected void subscribeActual(MaybeObserver<? super T> observer) {
      origin.subscribe(
          new Relay<T>(
              observer::onSubscribe, observer::onSuccess, observer::onError, observer::onComplete),
          RxHost.ofThisThread());
    }
  }

  private static final class CoroutineCompletable extends Completable implements FromOrigin {
    private final Origin<?> origin;

    CoroutineCompletable(Origin<?> origin) {
      this.origin = origin;
    }

    @Override
    public Origin<?> origin() {
      return origin;
    }

    @Override
    protected void subscribeActual(CompletableObserver observer) {
      origin.subscribe(
          new Relay<Object>(
              observer::onSubscribe,
              value -> observer.onComplete(),
              observer::onError,
              observer::onComplete),
          RxHost.ofThisThread());
    }
  }

  /** Turns an item and its completion into the one signal that an observer gets. */
  private static final class Relay<T> implements Subscriber<T>, Disposable {
    private final Consumer<Disposable> onSubscribe;
    private final Consumer<T> onSuccess;
    private final Consumer<Throwable> onError;
    private final Runnable onEmpty;

    // Written before the observer can dispose.
    private @Nullable Subscription subscription;
    // Signals only.
    private @Nullable T value;
    private volatile boolean over;

    Relay(
        Consumer<Disposable> onSubscribe,
        Consumer<T> onSuccess,
        Consumer<Throwable> onError,
        Runnable onEmpty) {
      this.onSubscribe = onSubscribe;
      this.onSuccess = onSuccess;
      this.onError = onError;
      this.onEmpty = onEmpty;
    }

    @Override
    public void onSubscribe(Subscription given) {
      subscription = given;
      onSubscribe.accept(this);
      given.request(1);
    }

    @Override
    public void onNext(T item) {
      value = item;
    }

    @Override
    public void onError(Throwable error) {
      over = true;
      onError.accept(error);
    }

    @Override
    public void onComplete() {
      over = true;
      if (value == null) {
        onEmpty.run();
      } else {
        onSuccess.accept(value);
      }
    }

    @Override
    public void dispose() {
      requireNonNull(subscription).cancel();
      over = true;
    }

    @Override
    public boolean isDisposed() {
      return over;
    }
  }
}
