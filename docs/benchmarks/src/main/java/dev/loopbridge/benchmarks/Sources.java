package dev.loopbridge.benchmarks;

import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The publishers that every contender consumes. None can be read without subscribing to it. */
final class Sources {
  private Sources() {}

  /** Signals {@code i + 1} during the call of {@code subscribe}. */
  static Mono<Integer> ready(int i) {
    return Mono.just(i).map(n -> n + 1);
  }

  static Single<Integer> rxReady(int i) {
    return Single.just(i).map(n -> n + 1);
  }

  static Flux<Integer> range() {
    return Flux.range(0, Batch.ITEMS).hide();
  }

  static Flowable<Integer> rxRange() {
    return Flowable.range(0, Batch.ITEMS).hide();
  }

  /** Signals {@code i + 1} on one of Reactor's parallel threads. */
  static Mono<Integer> remote(int i) {
    return Mono.just(i).publishOn(Schedulers.parallel()).map(n -> n + 1);
  }
}
