package dev.loopbridge.samples;

import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The tables' sources, as Reactor's types. */
abstract class ReactorTableFixture extends TableFixture {
  Mono<String> a;
  Mono<String> b;
  Flux<String> items;

  @Override
  final void setSources() {
    a = first();
    b = second();
    items = stream();
  }

  final Mono<String> load(String key) {
    return loaded(key);
  }
}
