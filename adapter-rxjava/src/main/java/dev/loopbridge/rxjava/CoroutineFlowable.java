package dev.loopbridge.rxjava;

import dev.loopbridge.internal.streams.Origin;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import org.reactivestreams.Subscriber;

/** An origin as a Flowable. */
final class CoroutineFlowable<T> extends Flowable<T> {
  private final Origin<T> origin;

  private CoroutineFlowable(Origin<T> origin) {
    this.origin = origin;
  }

  static <T> Flowable<T> of(Origin<T> origin) {
    return RxJavaPlugins.onAssembly(new CoroutineFlowable<>(origin));
  }

  @Override
  protected void subscribeActual(Subscriber<? super T> subscriber) {
    origin.subscribe(subscriber, RxHost.ofThisThread());
  }
}
