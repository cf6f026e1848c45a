package dev.loopbridge.reactor;

import dev.loopbridge.internal.streams.Origin;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;

/** An origin as a Flux. */
final class CoroutineFlux<T> extends Flux<T> {
  private final Origin<T> origin;

  private CoroutineFlux(Origin<T> origin) {
    this.origin = origin;
  }

  static <T> Flux<T> of(Origin<T> origin) {
    return CallSite.correct(onAssembly(new CoroutineFlux<>(origin)), Flux::checkpoint);
  }

  @Override
  public void subscribe(CoreSubscriber<? super T> actual) {
    origin.subscribe(actual, ContextHost.of(actual));
  }
}
