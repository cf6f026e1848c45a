package dev.loopbridge.migration;

import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.LoopTime;
import dev.loopbridge.TimeSource;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.FutureForm;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.contract.OnEach;
import dev.loopbridge.contract.Trait;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;

/** That a builder behind operators is still part of the await above it. */
abstract class NestedBuilderContract extends BridgeFixture {
  private final Idioms idioms;

  NestedBuilderContract(Bridge bridge, Idioms idioms) {
    super(bridge);
    this.idioms = idioms;
  }

  @OnEach(crossed = false, without = Trait.GIVEN_LOOP)
  void aTimeoutFollowsVirtualTimeAndIsThrownAfterTheBuildersCleanUp(
      BuilderForm builder, AwaitForm form) throws Exception {
    Publisher<Integer> slow = idioms.hide(builder.of(this::hangThenCleanUpForAnHour));

    run(TimeSource.virtual(), () -> {
      LoopTime start = EventLoop.current().time();
      assertThrows(TimeoutException.class, () -> withTimeout(ofHours(1), () -> form.await(slow)));
      trace.add("timeout after " + EventLoop.current().time().since(start));
    });

    trace.assertIs("cleaned up", "timeout after PT2H");
  }

  @Test
  void aTimeoutIsThrownAfterTheCleanUpOfABuilderThatIsAwaitedAsItIs() throws Exception {
    Object slow = idioms.builder(this::hangThenCleanUpForAnHour);

    run(TimeSource.virtual(), () -> {
      assertThrows(TimeoutException.class, () -> withTimeout(ofHours(1), () -> idioms.await(slow)));
      trace.add("timeout");
    });

    trace.assertIs("cleaned up", "timeout");
  }

  @OnEach
  void aFailedGroupEndsAfterTheBuildersCleanUp(AwaitForm form) throws Exception {
    Publisher<Integer> slow = hidden(this::hangThenCleanUpForAnHour);

    run(TimeSource.virtual(), () -> {
      assertThrowsSame(
          failure,
          () -> runTaskGroup(group -> {
            group.createTask(() -> form.await(slow));
            sleep(ofHours(1));
            throw failure;
          }));
      trace.add("group ended");
    });

    trace.assertIs("cleaned up", "group ended");
  }

  @OnEach(crossed = false)
  void aFailedBodySignalsAfterTheCleanUpOfABuilderBehindItsToFuture(
      BuilderForm outer, FutureForm form) {
    Gate started = new Gate();
    Publisher<Integer> slow = hidden(() -> {
      started.open();
      return hangThenTrace("cleaned up");
    });

    subscribeTo(outer, () -> {
      form.start(slow);
      started.suspend();
      throw failure;
    });

    assertFinalTrace("cleaned up", "onError");
  }

  @OnEach
  void theBuilderKeepsALoopOfItsOwn(AwaitForm form) throws Exception {
    Journal<EventLoop> loops = new Journal<>();

    run(() -> {
      loops.add(EventLoop.current());
      form.await(hidden(() -> {
        loops.add(EventLoop.current());
        return RESULT;
      }));
    });

    assertEquals(2, Set.copyOf(loops.entries()).size());
  }

  @OnEach
  void aBuilderThatItsSubscriberDoesNotCancelOutlivesTheAwait(AwaitForm form) throws Exception {
    Gate gate = new Gate();
    Publisher<Integer> cached = idioms.cache(hidden(() -> finishAfter(gate)));

    run(TimeSource.virtual(), () -> {
      assertThrows(TimeoutException.class, () -> withTimeout(ofHours(1), () -> form.await(cached)));
    });
    trace.add("run ended");
    gate.open();

    assertEquals(List.of(RESULT), subscribe(cached).completion());
    trace.assertIs("run ended", "finished", "onComplete");
  }

  @OnEach
  void virtualTimeStandsStillWhileTheBuildersLoopIsBusy(AwaitForm form) throws Exception {
    Publisher<Integer> busy = hidden(() -> {
      sleep(ofMinutes(59));
      turns();
      return toThread(() -> RESULT);
    });

    Duration took = run(TimeSource.virtual(), () -> {
      LoopTime start = EventLoop.current().time();
      withTimeout(ofHours(1), () -> form.await(busy));
      return EventLoop.current().time().since(start);
    });

    assertEquals(ofMinutes(59), took);
  }

  private Publisher<Integer> hidden(Coroutine<Integer> body) {
    return idioms.hide(bridge.all(BuilderForm.class).get(0).of(body));
  }

  private Integer hangThenCleanUpForAnHour() throws Exception {
    try {
      return hang();
    } finally {
      uncancellable(() -> sleep(ofHours(1)));
      trace.add("cleaned up");
    }
  }
}
