package dev.loopbridge.rxjava;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.streams.RxWindows;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import java.util.function.BiConsumer;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;

/** Any of RxJava's five types as a publisher, fit for our own subscribers only. */
record RxSource<S, T>(S source, BiConsumer<S, SourceObserver<T>> subscribe)
    implements Publisher<T> {
  RxSource {
    requireNonNull(source, "source");
  }

  static <T> Publisher<T> of(Single<T> source) {
    return new RxSource<Single<T>, T>(source, Single::subscribe);
  }

  static <T> Publisher<T> of(Maybe<T> source) {
    return new RxSource<Maybe<T>, T>(source, Maybe::subscribe);
  }

  static Publisher<Void> of(Completable source) {
    return new RxSource<Completable, Void>(source, Completable::subscribe);
  }

  static <T> Publisher<T> of(Observable<T> source) {
    return new RxSource<Observable<T>, T>(source, Observable::subscribe).asStream();
  }

  static <T> Publisher<T> of(Flowable<T> source) {
    return new RxSource<Flowable<T>, T>(source, Flowable::subscribe).asStream();
  }

  private Publisher<T> asStream() {
    return RxWindows.isOne(source) ? RxWindows.wholeOrFailing(this) : this;
  }

  @Override
  public void subscribe(Subscriber<? super T> subscriber) {
    subscribe.accept(source, new SourceObserver<>(subscriber));
  }

  @Override
  public String toString() {
    return source.getClass().getSimpleName();
  }
}
