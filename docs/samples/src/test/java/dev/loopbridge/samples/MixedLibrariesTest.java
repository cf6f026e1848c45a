package dev.loopbridge.samples;

import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.context;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.single;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Async;
import dev.loopbridge.Coroutine;
import dev.loopbridge.TimeSource;
import dev.loopbridge.reactor.ReactorBridge;
import io.micrometer.context.ContextRegistry;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.util.context.Context;

/** A body of one library behind operators of the other. */
class MixedLibrariesTest {
  private static final ThreadLocal<String> USER = new ThreadLocal<>();
  private static final String ADMIN = "admin admin admin";

  /** Its user as the ThreadLocal has it, as an await passes it on, and under a key of no accessor. */
  private final Single<String> whoAmI = single(() -> USER.get() + " "
      + await(Mono.deferContextual(context -> Mono.just(context.getOrDefault("user", "nobody"))))
      + " " + context().getOrDefault("role", "nobody"));

  private final Mono<String> asMono = Mono.from(whoAmI.toFlowable());

  @BeforeEach
  void register() {
    ContextRegistry.getInstance().registerThreadLocalAccessor("user", USER);
  }

  @AfterEach
  void unregister() {
    ContextRegistry.getInstance().removeThreadLocalAccessor("user");
    Hooks.disableAutomaticContextPropagation();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @SuppressWarnings("loopbridge") // Even a blocking wait must not leak the user.
  void anRxBodyUnderContextWriteNeverRunsAsTheOuterUser(boolean automatic) {
    propagate(automatic);
    Mono<String> guest = asMono.contextWrite(as("guest"));
    List<Coroutine<String>> ways = List.of(
        () -> await(guest),
        () -> await(asMono.contextWrite(outer -> as("guest"))),
        () -> await(Mono.just(1).hide().flatMap(one -> asMono).contextWrite(as("guest"))),
        () -> await(guest.cache()),
        () -> Async.await(toFuture(guest)),
        () -> iterate(guest).next(),
        () -> await(Single.fromPublisher(guest)),
        () -> await(Mono.from(Flowable.fromPublisher(guest).hide())),
        () -> await(Mono.<String>create(sink -> guest.subscribe(sink::success))),
        () -> guest.toFuture().get());

    for (Coroutine<String> way : ways) {
      assertEquals(automatic ? "guest guest nobody" : "null nobody nobody", asAdmin(way));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anRxBodyDoesNotGetWhatASiblingBranchWrote(boolean automatic) {
    propagate(automatic);
    Mono<String> sibling = Mono.just("other").hide().contextWrite(as("guest"));
    String expected = automatic ? "admin admin nobody" : "null nobody nobody";

    assertEquals(expected, asAdmin(() -> await(Mono.zip(sibling, asMono)).getT2()));
    assertEquals(expected, asAdmin(() -> await(sibling.then(asMono))));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anRxBodyBehindRxOperatorsAloneRunsAsItsCaller(boolean automatic) {
    propagate(automatic);

    assertEquals(ADMIN, asAdmin(() -> await(whoAmI)));
    assertEquals(ADMIN, asAdmin(() -> await(whoAmI.hide())));
    assertEquals(
        "guest guest guest",
        asAdmin(() -> within(m -> m.contextWrite(as("guest")), () -> await(whoAmI.hide()))));
  }

  @Test
  void anRxBodyBehindReactorOperatorsThatLeaveTheContextAloneRunsAsItsCaller() {
    assertEquals(ADMIN, asAdmin(() -> await(asMono.map(String::strip))));
  }

  @Test
  void aTimeoutWaitsForAReactorBodyBehindRxOperators() throws Exception {
    AtomicBoolean cleanedUp = new AtomicBoolean();
    Single<Integer> slow = Single.fromPublisher(mono(() -> {
      try {
        return await(Mono.<Integer>never());
      } finally {
        uncancellable(() -> sleep(ofSeconds(1)));
        cleanedUp.set(true);
      }
    }));

    run(TimeSource.virtual(), () -> {
      assertThrows(TimeoutException.class, () -> withTimeout(ofHours(1), () -> await(slow)));
      assertTrue(cleanedUp.get());
    });
  }

  @Test
  void reactorsAwaitsRefuseRxWindowsToo() {
    Flowable<Flowable<Integer>> windows = Flowable.range(0, 6).window(3);

    assertThrows(IllegalArgumentException.class, () -> run(() -> ReactorBridge.awaitList(windows)));
  }

  @Test
  void aReactorBodyThatComesTooLateForAnRxWindowFailsRatherThanGetPartOfIt() {
    Sinks.Empty<Void> emitted = Sinks.empty();
    CompletableFuture<List<Integer>> first = Flux.from(Flowable.range(0, 6).window(3))
        .next()
        .flatMap(window -> mono(() -> {
          await(emitted.asMono());
          return ReactorBridge.awaitList(window);
        }))
        .toFuture();

    emitted.tryEmitEmpty().orThrow();

    String message = assertThrows(ExecutionException.class, first::get).getMessage();
    assertTrue(message.contains("RxJava has cut this window"), message);
  }

  @Test
  void aReactorBodyThatStartsInStepGetsAllOfAnRxWindow() {
    Flux<List<Integer>> lists = Flux.from(Flowable.range(0, 6).window(3))
        .flatMapSequential(window -> mono(() -> ReactorBridge.awaitList(window)));

    assertEquals(
        List.of(List.of(0, 1, 2), List.of(3, 4, 5)), lists.collectList().block());
  }

  private static void propagate(boolean automatic) {
    if (automatic) {
      Hooks.enableAutomaticContextPropagation();
    }
  }

  private static Context as(String user) {
    return Context.of("user", user, "role", user);
  }

  private static String asAdmin(Coroutine<String> body) {
    return mono(body).contextWrite(as("admin")).block();
  }
}
