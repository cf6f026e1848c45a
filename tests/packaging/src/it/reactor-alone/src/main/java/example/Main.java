package example;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.mono;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

public final class Main {
  private Main() {}

  public static void main(String[] args) throws Exception {
    for (String absent : List.of(
        "io/micrometer/context/ContextRegistry",
        "reactor/blockhound/BlockHound",
        "io/reactivex/rxjava3/core/Single")) {
      expect(null, ClassLoader.getSystemResource(absent + ".class"));
    }

    Mono<String> user = Mono.deferContextual(context -> Mono.just(context.<String>get("user")))
        .delayElement(Duration.ofMillis(1));
    Mono<String> greeting =
        mono(() -> toThread(() -> "hello ") + await(createTask(() -> await(user))));
    expect(
        "hello ada",
        greeting.contextWrite(context -> context.put("user", "ada")).block());

    Flux<Integer> doubled = flux(out -> forEach(Flux.range(1, 3), item -> out.emit(item * 2)));
    expect(List.of(2, 4, 6), doubled.collectList().block());

    // The core knows Reactor's non-blocking threads only through a service of the bridge.
    Mono<String> blocking = Mono.fromCallable(() -> run(() -> "ran"))
        .onErrorReturn(IllegalStateException.class, "refused");
    expect("ran", blocking.block());
    expect("refused", blocking.subscribeOn(Schedulers.parallel()).block());
  }

  private static void expect(Object expected, Object actual) {
    if (!Objects.equals(expected, actual)) {
      throw new AssertionError("Expected " + expected + " but got " + actual);
    }
  }
}
