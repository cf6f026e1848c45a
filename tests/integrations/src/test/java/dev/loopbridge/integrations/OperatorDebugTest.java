package dev.loopbridge.integrations;

import static dev.loopbridge.Async.run;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.using;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;

/** Reactor's traceback names the lines of the user, who is in another package than the bridge. */
class OperatorDebugTest {
  private final IOException failure = new IOException("no stock");

  @BeforeEach
  void debug() {
    Hooks.onOperatorDebug();
  }

  @AfterEach
  void stopDebugging() {
    Hooks.resetOnOperatorDebug();
    Hooks.resetOnEachOperator();
  }

  @Test
  void theTracebackNamesTheLineThatCalledMono() {
    assertThatThrownBy(order()::block).hasCause(failure);

    assertThat(traceback())
        .containsPattern("ReactorBridge.mono . at .*Test.order\\(OperatorDebugTest.java:\\d+\\)")
        .doesNotContain("dev.loopbridge.reactor");
  }

  @Test
  void theTracebackNamesTheLineThatCalledFlux() {
    assertThatThrownBy(orders()::blockLast).hasCause(failure);

    assertThat(traceback())
        .containsPattern("ReactorBridge.flux . at .*Test.orders\\(OperatorDebugTest.java:\\d+\\)")
        .doesNotContain("dev.loopbridge.reactor");
  }

  @Test
  void theTracebackNamesTheLineOfAnAwaitedSourceAndThenTheBuilders() {
    assertThatThrownBy(mono(() -> await(stock()))::block).hasCause(failure);

    assertThat(traceback())
        .containsSubsequence(
            "Mono.error", "Test.stock(", "ReactorBridge.mono", "AndThenTheBuilders(")
        .doesNotContain("dev.loopbridge.reactor");
  }

  @Test
  void theTracebackNamesTheLineOfAnAwaitedBuilder() {
    assertThrows(IOException.class, () -> run(() -> await(order())));

    assertThat(traceback()).contains("Test.order(").doesNotContain("dev.loopbridge.reactor");
  }

  @Test
  void otherAssemblyHooksStillSeeABuilder() {
    Mono<Object> replacement = Mono.just("hooked");
    AtomicInteger calls = new AtomicInteger();
    Hooks.onEachOperator(builder -> calls.getAndIncrement() == 0 ? replacement : builder);

    assertEquals("hooked", order().block());
  }

  private Mono<Object> order() {
    Coroutine<Object> body = () -> {
      throw failure;
    };
    return mono(body);
  }

  private Flux<Object> orders() {
    return flux(out -> {
      throw failure;
    });
  }

  private Mono<Object> stock() {
    return Mono.error(failure);
  }

  private String traceback() {
    return Arrays.stream(failure.getSuppressed())
        .filter(note -> note.getClass().getSimpleName().equals("OnAssemblyException"))
        .findFirst()
        .orElseThrow()
        .getMessage();
  }

  @Test
  void anAwaitedBuilderStaysOnItsCallersThreadAndLoop() throws Exception {
    run(() -> {
      assertSame(Thread.currentThread(), await(mono(Thread::currentThread)));
      assertSame(EventLoop.current(), await(mono(EventLoop::current)));
      assertSame(
          Thread.currentThread(),
          using(mono(Thread::currentThread), same -> same, any -> Mono.empty()));
    });
  }

  @Test
  @SuppressWarnings("deprecation") // It is what the code that Reactor's debug agent writes calls.
  void theTracesOfTheDebugAgentMoveNoBuilderEither() throws Exception {
    Hooks.resetOnOperatorDebug();
    Publisher<Thread> traced = Hooks.addReturnInfo(
        Hooks.addCallSiteInfo(mono(Thread::currentThread), "mono\ncaller"), "caller");

    assertSame(Thread.currentThread(), run(() -> awaitSingle(traced)));
  }

  @Test
  void aUsersCheckpointIsAnOperatorAsItIsWithoutTheHook() {
    assertThrows(IOException.class, () -> run(() -> await(order().checkpoint("ordering"))));

    assertThat(traceback()).contains("ordering", "Test.order(");
  }
}
