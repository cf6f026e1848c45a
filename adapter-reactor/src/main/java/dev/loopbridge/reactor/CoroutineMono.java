package dev.loopbridge.reactor;

import dev.loopbridge.internal.streams.Origin;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;

/** An origin as a Mono. */
final class CoroutineMono<T> extends Mono<T> {
  final Origin<T> origin;

  private CoroutineMono(Origin<T> origin) {
    this.origin = origin;
  }

  static <T> Mono<T> of(Origin<T> origin) {
    return CallSite.correct(onAssembly(new CoroutineMono<>(origin)), Mono::checkpoint);
  }

  @Override
  public void subscribe(CoreSubscriber<? super T> actual) {
    origin.subscribe(actual, ContextHost.of(actual));
  }
}
