package dev.loopbridge.migration;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.mapOrdered;
import static dev.loopbridge.Async.mapUnordered;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.withTimeout;
import static java.time.Duration.ofHours;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Coroutine;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.OnEach;
import dev.loopbridge.contract.Probe;
import dev.loopbridge.contract.Source;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;

/** That a block which only builds a one-value publisher fails, rather than doing nothing. */
abstract class ForgottenAwaitContract extends BridgeFixture {
  private final Idioms idioms;

  ForgottenAwaitContract(Bridge bridge, Idioms idioms) {
    super(bridge);
    this.idioms = idioms;
  }

  /** The calls that take a block. */
  enum Call {
    WITH_TIMEOUT,
    WITH_NO_TIMEOUT,
    WAIT_FOR,
    SCOPE,
    UNCANCELLABLE,
    MAP_CONCURRENT,
    MAP_ORDERED,
    MAP_UNORDERED;

    Object around(Coroutine<Object> block) throws Exception {
      return switch (this) {
        case WITH_TIMEOUT -> withTimeout(ofHours(1), block);
        case WITH_NO_TIMEOUT -> withTimeout(null, block);
        case WAIT_FOR -> waitFor(block, ofHours(1));
        case SCOPE -> scope(block);
        case UNCANCELLABLE -> uncancellable(block);
        case MAP_CONCURRENT ->
          mapConcurrent(List.of(block), 1, Coroutine::await).get(0);
        case MAP_ORDERED -> mapOrdered(List.of(block), 1, Coroutine::await).next();
        case MAP_UNORDERED -> mapUnordered(List.of(block), 1, Coroutine::await).next();
      };
    }
  }

  @OnEach
  void aBlockThatOnlyBuildsAPublisherIsRefused(Call call) {
    assertForgotten(assertThrows(Exception.class, () -> run(() -> call.around(this::save))));

    trace.assertIs();
  }

  @OnEach
  void aBlockThatHasAwaitedMayReturnAPublisher(Call call) throws Exception {
    run(() -> idioms.await(call.around(() -> {
      sleep(Duration.ZERO);
      return save();
    })));

    trace.assertIs("saved");
  }

  @OnEach
  void aBlockMayReturnAStreamWithoutAwaiting(Call call) throws Exception {
    Publisher<Integer> stream = idioms.flatMapRange(1, Source::of);

    assertSame(stream, run(() -> call.around(() -> stream)));
  }

  @OnEach
  void aTaskThatOnlyBuildsAPublisherFailsItsBodyIfNobodyReadsIt(BuilderForm builder) {
    assertForgotten(subscribeTo(builder, () -> createTask(() -> save())).failure());
  }

  @Test
  void aGroupsTaskThatOnlyBuildsAPublisherFailsTheBody() {
    Probe probe = launch(() -> runTaskGroup(group -> group.createTask(() -> save())));

    assertForgotten(probe.failure());
  }

  @Test
  void aTaskThatIsReadMayReturnAPublisher() {
    inSubscription(() -> idioms.await(await(createTask(() -> save()))));

    trace.assertIs("saved");
  }

  private Object save() {
    return idioms.builder(() -> traceLater("saved"));
  }

  private static void assertForgotten(Throwable error) {
    String message = assertInstanceOf(IllegalStateException.class, error).getMessage();
    assertTrue(message.endsWith("Write () -> await(...) instead."), message);
  }
}
