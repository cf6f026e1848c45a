package dev.loopbridge.reactor;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.context;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.LoopBuilder;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.Nesting;
import dev.loopbridge.contract.OnEach;
import dev.loopbridge.contract.Probe;
import dev.loopbridge.contract.Source;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** Where the subscriber's Context reaches, and the one entry that must not travel with it. */
class ContextTest extends BridgeFixture {
  private static final String USER = "user";
  private static final String ON_ERROR_CONTINUE_KEY = "reactor.onNextError.localStrategy";

  ContextTest() {
    super(new ReactorForms());
  }

  @OnEach(crossed = false)
  void reachesEveryAwaitedMono(AwaitForm form, BuilderForm builder) {
    subscribeAs("ada", builder.of(() -> form.await(traceUser()).size()));

    assertFinalTrace("ada", "onComplete");
  }

  @OnEach
  void reachesAPublisherThatIsNeitherMonoNorFlux(AwaitForm form) {
    Publisher<Integer> driver = subscriber -> {
      trace.add(((CoreSubscriber<?>) subscriber).currentContext().get(USER));
      Source.of(1).subscribe(subscriber);
    };

    subscribeAs("ada", mono(() -> form.await(driver).size()));

    assertFinalTrace("ada", "onComplete");
  }

  @OnEach(crossed = false)
  void reachesTheAwaitsOfEachTaskOfTheBody(AwaitForm form, Nesting nesting) {
    subscribeAs("ada", mono(() -> {
      nesting.run(() -> form.await(traceUser()).size());
      return RESULT;
    }));

    assertFinalTrace("ada", "onComplete");
  }

  @OnEach(crossed = false)
  void reachesANestedSubscription(AwaitForm form, BuilderForm inner) {
    subscribeAs("ada", mono(() -> form.await(inner.of(() -> await(traceUser()))).size()));

    assertFinalTrace("ada", "onComplete");
  }

  @OnEach
  void reachesShieldedWorkAndDaemonsButNoTaskOfTheLoop(BuilderForm builder) {
    Coroutine<Integer> whoAmI = () -> await(traceUser());
    Coroutine<Integer> body = () -> {
      await(shield(whoAmI));
      await(createDaemonTask(whoAmI::await));
      return await(EventLoop.current().createTask(whoAmI));
    };

    subscribeAs("ada", builder.of(body));

    assertFinalTrace("ada", "ada", "nobody", "onComplete");
  }

  @OnEach
  void isWhatContextReturns(BuilderForm builder) {
    Probe probe =
        subscribeAs("ada", builder.of(() -> context().<String>get(USER).length()));

    assertEquals(carried(builder, 3), probe.completion());
  }

  @Test
  void isEmptyUnderAsyncRun() throws Exception {
    assertTrue(run(() -> context().isEmpty()));
  }

  @Test
  void cannotBeAskedForOutsideACoroutine() {
    assertThrows(IllegalStateException.class, ReactorBridge::context);
  }

  @OnEach
  void staysWithItsOwnSubscriptionOnASharedLoop(LoopBuilder builder) {
    Gate gate = new Gate();
    Publisher<Integer> nameLength = builder.of(EventLoop.create(), () -> {
      gate.suspend();
      return await(Mono.deferContextual(c -> Mono.just(c.<String>get(USER).length())));
    });
    Probe ada = subscribeAs("ada", nameLength);
    Probe grace = subscribeAs("grace", nameLength);

    gate.open();

    assertEquals(List.of(3), ada.completion());
    assertEquals(List.of(5), grace.completion());
  }

  @OnEach(crossed = false)
  void aDownstreamOnErrorContinueHidesNothingFromTheBodysCatch(
      AwaitForm form, BuilderForm builder) {
    Flux<Integer> dividing = Flux.range(0, 2).map(i -> 1 / i);
    Coroutine<Integer> body = () -> {
      assertThrows(ArithmeticException.class, () -> form.await(dividing));
      return RESULT;
    };

    subscribe(Flux.from(builder.of(body)).onErrorContinue((e, item) -> trace.add("skipped")))
        .completion();

    assertFinalTrace("onComplete");
  }

  @OnEach
  void anOnErrorContinueOnTheAwaitedSourceStillWorks(AwaitForm form) {
    Flux<Integer> skipping = Flux.range(0, 2).map(i -> 1 / i).onErrorContinue((e, item) -> {});

    inSubscription(() -> assertEquals(carried(form, 1), form.await(skipping)));
  }

  @Test
  void reactorStillKeepsOnErrorContinueUnderTheKeyThatTheBridgeRemoves() {
    ContextView seen = Mono.deferContextual(Mono::just)
        .onErrorContinue((e, item) -> {})
        .blockOptional()
        .orElseThrow();

    assertEquals(
        List.of(ON_ERROR_CONTINUE_KEY), seen.stream().map(Map.Entry::getKey).toList());
  }

  private Mono<Integer> traceUser() {
    return Mono.deferContextual(context -> {
      trace.add(context.getOrDefault(USER, "nobody"));
      return Mono.just(1);
    });
  }

  private Probe subscribeAs(String user, Publisher<Integer> publisher) {
    return subscribe(Flux.from(publisher).contextWrite(Context.of(USER, user)));
  }
}
