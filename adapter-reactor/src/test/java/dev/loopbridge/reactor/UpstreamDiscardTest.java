package dev.loopbridge.reactor;

import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.using;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.TimeSource;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Journal;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.Operators;
import reactor.core.publisher.Sinks;
import reactor.util.context.Context;

/** Who gets what the operators above an await discard. The trace has the Context's hook. */
class UpstreamDiscardTest extends BridgeFixture {
  private record Connection(String name) {}

  private final Connection connection = new Connection("a");
  private final Flux<String> names =
      Flux.range(1, 3).filter(i -> i > 1).map(i -> "#" + i).filter(name -> !name.equals("#2"));

  UpstreamDiscardTest() {
    super(new ReactorForms());
  }

  @Test
  void whatAnOnDiscardThrowsIsReported() {
    RuntimeException broken = new IllegalStateException();

    readNames(name -> {
      throw broken;
    });

    assertReportedOnce(broken);
    trace.assertIs("discarded 1");
  }

  @Test
  void aFailedCastInOnDiscardIsLoggedAtDebugAndTheItemPassesBy() {
    readNames(name -> ledger.discard((Integer) (Object) name));

    assertThat(debugged.entries()).hasSize(2).hasOnlyElementsOfType(ClassCastException.class);
    trace.assertIs("discarded 1", "discarded #2");
  }

  @Test
  void anItemOfAnotherTypePassesByAnOnDiscardOfAnyShape() {
    Journal<String> given = new Journal<>();
    Consumer<String> lambda = name -> given.add(name);
    Consumer<String> instance = new Consumer<>() {
      @Override
      public void accept(String name) {
        given.add(name);
      }
    };

    List.of(lambda, instance, lambda.andThen(name -> {})).forEach(this::readNames);

    given.assertIs("#2", "#2", "#2");
    trace.assertIs("discarded 1", "discarded 1", "discarded 1");
  }

  @Test
  void manyItemsOfAnotherTypeAllPassBy() {
    AtomicInteger passed = new AtomicInteger();
    Flux<String> none = Flux.range(0, 30_000).filter(i -> false).map(i -> "#" + i);

    mono(() -> forEach(none, (String name) -> trace.add(name), trace::add))
        .doOnDiscard(Integer.class, item -> passed.incrementAndGet())
        .block();

    assertEquals(30_000, passed.get());
  }

  @Test
  void usingReleasesTheReservationAndNotTheKeyThatItWasMadeFrom() {
    Sinks.Empty<Void> delay = Sinks.empty();
    Mono<Long> acquire =
        Mono.just(42L).delayUntil(key -> delay.asMono()).flatMap(key -> Mono.just(key + 1));

    withHook(() -> {
      assertThrows(
          TimeoutException.class,
          () -> withTimeout(
              ofSeconds(1),
              () -> using(
                  acquire,
                  any -> RESULT,
                  held -> Mono.fromRunnable(() -> trace.add("released " + held)))));
      delay.tryEmitEmpty().orThrow();
    });

    assertFinalTrace("released 43");
  }

  @Test
  void usingReleasesAResourceThatArrivesAtAnOperatorAfterTheCallerHasGone() {
    AtomicReference<MonoSink<Connection>> pending = new AtomicReference<>();
    withHook(() -> {
      timeOut(Mono.create(pending::set));
      pending.get().success(connection);
    });

    assertFinalTrace("released a");
  }

  @Test
  void usingCancelsABuilderAtOnce() {
    withHook(() -> {
      timeOut(mono(() -> {
        try {
          sleep(ofHours(2));
          return connection;
        } finally {
          trace.add("acquire ended");
        }
      }));
      trace.add("went on");
    });

    assertFinalTrace("acquire ended", "went on");
  }

  @Test
  void usingReleasesAResourceThatABuilderReturnsDespiteTheCancel() {
    Mono<Connection> acquire = mono(() -> {
      uncancellable(() -> sleep(ofHours(2)));
      return connection;
    });

    withHook(() -> timeOut(acquire));

    assertFinalTrace("released a");
  }

  @Test
  void usingReleasesNothingThatOperatorsDiscardWhenItsPatienceHasRunOut() {
    withHook(() -> timeOut(discardingOnCancel("key", connection)));

    assertFinalTrace("discarded key", "discarded " + connection);
  }

  @Test
  void usingPassesOnWhatAcquireAndReleaseDiscardWithoutACancel() {
    Mono<Integer> acquire = Flux.range(1, 2).filter(i -> i == 2).single();

    withHook(() -> using(acquire, resource -> RESULT, resource -> {
      trace.add("released " + resource);
      return Flux.just(3).hide().filter(i -> false);
    }));

    assertFinalTrace("discarded 1", "released 2", "discarded 3");
  }

  @Test
  void usingDoesNotReleaseWhatAFailedAcquireHadRejected() {
    Mono<Connection> acquire =
        Mono.just(connection).hide().filter(any -> false).switchIfEmpty(Mono.error(failure));

    withHook(() -> assertThrowsSame(failure, () -> using(acquire, any -> RESULT, this::release)));

    assertFinalTrace("discarded " + connection);
  }

  private static Mono<Connection> discardingOnCancel(Object... held) {
    return Mono.deferContextual(context -> Mono.<Connection>never()
        .doOnCancel(() -> Operators.onDiscardMultiple(List.of(held), Context.of(context))));
  }

  private void timeOut(Mono<Connection> acquire) {
    assertThrows(
        TimeoutException.class,
        () -> withTimeout(ofHours(1), () -> using(acquire, any -> RESULT, this::release)));
  }

  private Mono<Void> release(Connection resource) {
    return Mono.fromRunnable(() -> trace.add("released " + resource.name()));
  }

  private void readNames(Consumer<String> onDiscard) {
    withHook(() -> forEach(names, onDiscard, name -> {}));
  }

  private void withHook(Coroutine.OfVoid body) {
    mono(EventLoop.create(TimeSource.virtual()), body)
        .doOnDiscard(Object.class, item -> trace.add("discarded " + item))
        .block();
  }
}
