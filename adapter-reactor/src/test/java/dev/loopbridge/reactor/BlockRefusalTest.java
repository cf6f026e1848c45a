package dev.loopbridge.reactor;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.runWithin;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.OnEach;
import dev.loopbridge.stress.Fork;
import dev.loopbridge.stress.Undeployment;
import java.util.List;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Where {@code block()} is refused, because it would lose a Context, and where it still works. */
class BlockRefusalTest extends BridgeFixture {
  private static final Mono<Integer> CALL = Mono.just(RESULT).hide();

  BlockRefusalTest() {
    super(new ReactorForms());
  }

  @OnEach
  void itIsRefusedInABodyAndItsTasks(BuilderForm builder) {
    subscribeTo(builder, () -> {
          assertRefused();
          createTask(BlockRefusalTest::assertRefused).await();
          scope(BlockRefusalTest::assertRefused);
        })
        .completion();
  }

  @Test
  void itIsRefusedUnderABuilderOrWithinThatRunAwaits() throws Exception {
    run(() -> {
      await(mono(BlockRefusalTest::assertRefused));
      runWithin(same -> same, BlockRefusalTest::assertRefused);
      assertEquals(RESULT, CALL.block());
    });
  }

  @Test
  void itWorksInToThreadAndInOperatorsOnEitherSide() {
    Flux<Integer> items = flux(out -> {
      out.emit(toThread(() -> CALL.block()));
      out.emit(awaitSingle(CALL.map(any -> CALL.block())));
    });

    assertEquals(
        List.of(RESULT, RESULT), items.map(any -> CALL.block()).collectList().block());
    assertEquals(RESULT, mono(() -> 1).map(any -> CALL.block()).block());
  }

  @Test
  void aBodyCanStillCallRunAndSubscribeInStep() {
    launch(() -> {
          assertEquals(RESULT, run(() -> RESULT));
          assertTrue(subscribe(mono(() -> RESULT)).hasEnded());
        })
        .completion();
  }

  @Test
  void aReactorThatTheContainerOwnsRefusesItTooAndKeepsNoUndeployedApplication() throws Exception {
    String output = Fork.run(
        List.of("-XX:TieredStopAtLevel=1"),
        Undeployment.class,
        Application.class.getName(),
        ".*(reactor-core|reactive-streams|context-propagation)-[0-9.]+jar");

    assertThat(output).contains("undeployed");
  }

  static final class Application implements Runnable {
    @Override
    public void run() {
      assertNotSame(Mono.class.getClassLoader(), Application.class.getClassLoader());
      mono(BlockRefusalTest::assertRefused).block();
    }
  }

  private static void assertRefused() {
    String message = assertThrows(IllegalStateException.class, CALL::block).getMessage();
    assertTrue(message.startsWith("block()/blockFirst()/blockLast() are blocking"), message);
  }
}
