package dev.loopbridge.reactor;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.contract.Trait.NO_VALUE;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.Async;
import dev.loopbridge.Coroutine;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.contract.OnEach;
import dev.loopbridge.contract.Probe;
import io.micrometer.context.ContextRegistry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** That a registered ThreadLocal never shows the value of another request, or of an earlier time. */
class RegisteredThreadLocalTest extends BridgeFixture {
  private static final String KEY = "user";
  private static final ThreadLocal<String> USER = new ThreadLocal<>();

  RegisteredThreadLocalTest() {
    super(new ReactorForms());
  }

  @BeforeEach
  void register() {
    ContextRegistry.getInstance().registerThreadLocalAccessor(KEY, USER);
    afterTest(() -> ContextRegistry.getInstance().removeThreadLocalAccessor(KEY));
    afterTest(Hooks::disableAutomaticContextPropagation);
  }

  enum Propagation {
    MANUAL,
    AUTOMATIC;

    void install() {
      if (this == AUTOMATIC) {
        Hooks.enableAutomaticContextPropagation();
      }
    }
  }

  @OnEach(without = NO_VALUE)
  void behindShareTheSecondUsersOperatorsDoNotRunAsTheFirst(BuilderForm builder) {
    assertEquals(
        List.of("item: null", "end: null"), seenBySecondUser(call -> relay(builder, call)));
  }

  @OnEach(without = NO_VALUE)
  void behindShareAutomaticPropagationGivesWhatItGivesAChain(BuilderForm builder) {
    Propagation.AUTOMATIC.install();

    assertEquals(seenBySecondUser(call -> call), seenBySecondUser(call -> relay(builder, call)));
  }

  private static Publisher<Integer> relay(BuilderForm builder, Mono<Integer> call) {
    return builder.of(() -> await(call));
  }

  private List<String> seenBySecondUser(Function<Mono<Integer>, Publisher<Integer>> method) {
    Journal<String> seen = new Journal<>();
    CompletableFuture<Integer> call = new CompletableFuture<>();
    Flux<Integer> shared = Flux.from(method.apply(Mono.fromFuture(call))).share();
    as("ada", shared);
    Probe second = as(
        "bob",
        shared
            .doOnNext(item -> seen.add("item: " + USER.get()))
            .doOnComplete(() -> seen.add("end: " + USER.get())));

    call.complete(RESULT);
    second.completion();
    return seen.entries();
  }

  @OnEach
  void aValueThatTheBodyClearsStaysCleared(Propagation propagation) {
    propagation.install();
    Mono<Integer> inContext =
        Mono.deferContextual(context -> Mono.just(log("context " + context.hasKey(KEY))));

    as("ada", mono(() -> {
      USER.remove();
      await(inContext);
      await(mono(() -> log("builder")));
      await(mono(() -> log("behind an operator")).hide());
      within(m -> m, () -> log("within"));
      scope(() -> log("scope"));
      Async.await(createTask(() -> await(inContext)));
      toThread(() -> log("toThread"));
      return log("body");
    }));

    assertFinalTrace(
        "context false: null",
        "builder: null",
        "behind an operator: null",
        "within: null",
        "scope: null",
        "context false: null",
        "toThread: null",
        "body: null");
  }

  @OnEach
  void whatACalledBodySetsIsUndoneWhenItReturns(Propagation propagation) {
    propagation.install();
    Coroutine<Integer> impersonate = () -> {
      log("inside");
      USER.set("root");
      return RESULT;
    };

    as("ada", mono(() -> {
      await(mono(impersonate));
      scope(impersonate);
      within(m -> m, impersonate);
      run(impersonate);
      return log("after");
    }));

    assertFinalTrace("inside: ada", "inside: ada", "inside: ada", "inside: ada", "after: ada");
  }

  private Probe as(String user, Publisher<Integer> publisher) {
    Probe probe = new Probe(Long.MAX_VALUE, new Journal<>());
    return subscribe(Flux.from(publisher).contextWrite(Context.of(KEY, user)), probe);
  }

  private Integer log(String where) {
    trace.add(where + ": " + USER.get());
    return RESULT;
  }
}
