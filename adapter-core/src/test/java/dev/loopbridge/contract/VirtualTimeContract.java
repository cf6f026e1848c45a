package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gatherSettled;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Trait.BACKPRESSURE;
import static dev.loopbridge.contract.Trait.GIVEN_LOOP;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.LoopTime;
import dev.loopbridge.Producer;
import dev.loopbridge.contract.Bridge.VirtualClock;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.IteratorForm;
import dev.loopbridge.contract.Form.LoopBuilder;
import dev.loopbridge.contract.Form.StreamBuilder;
import dev.loopbridge.sync.AsyncEvent;
import dev.loopbridge.sync.AsyncQueue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;

/**
 * That a body follows the library's virtual time scheduler. No test here waits for anything: each
 * call that wakes the loop must return only once the loop is idle again.
 */
abstract class VirtualTimeContract extends BridgeFixture {
  // New for each test.
  private VirtualClock clock;

  VirtualTimeContract(Bridge bridge) {
    super(bridge);
  }

  @BeforeEach
  void makeTimeVirtual() {
    clock = closeAfterTest(bridge.virtualClock());
  }

  @OnEach(without = GIVEN_LOOP)
  void twoSleepsOfAnHourEndAfterTwoHoursEveryTime(BuilderForm builder) {
    Publisher<Integer> sleepy = builder.of(() -> {
      sleep(ofHours(1));
      sleep(ofHours(1));
      return RESULT;
    });
    for (int round = 0; round < 20; round++) {
      Probe probe = subscribe(sleepy);
      clock.advance(ofHours(2).minusMillis(1));
      assertFalse(probe.hasEnded(), "round " + round);

      clock.advance(ofMillis(1));
      assertTrue(probe.hasEnded(), "round " + round);
      assertEquals(carried(builder, RESULT), probe.completion());
    }
  }

  @OnEach(without = GIVEN_LOOP)
  void theLoopsClockAndTimeoutsFollowTheScheduler(BuilderForm builder) {
    Coroutine<Integer> body = () -> {
      LoopTime start = EventLoop.current().time();
      try {
        return withTimeout(ofMinutes(5), Steps::hang);
      } finally {
        trace.add("after " + EventLoop.current().time().since(start));
      }
    };
    Probe probe = subscribe(builder.of(body));

    clock.advance(ofHours(1));

    trace.assertIs("after PT5M", "onError");
    assertInstanceOf(TimeoutException.class, probe.failure());
  }

  @OnEach
  void sleepsAndTheLibrarysOwnTimersInterleave(AwaitForm form) {
    subscribeOnOwnLoop(() -> {
      sleep(ofHours(1));
      form.await(clock.timer(ofHours(1)));
      trace.add("timer");
      sleep(ofHours(1));
    });

    clock.advance(ofMinutes(179));
    trace.assertIs("timer");
    clock.advance(ofMinutes(1));
    trace.assertIs("timer", "onComplete");
  }

  @OnEach
  void aSignalReturnsOnceTheBodyHasReacted(AwaitForm form) {
    Source source = Source.manual();
    subscribeOnOwnLoop(() -> {
      form.await(source);
      traceLater("reacted");
    });

    source.emitAndComplete();

    trace.assertIs("reacted", "onComplete");
  }

  @Test
  void anyCallThatWakesTheLoopReturnsOnceTheBodyHasReacted() {
    CompletableFuture<Integer> stage = new CompletableFuture<>();
    AsyncQueue<Integer> queue = new AsyncQueue<>();
    AsyncEvent event = new AsyncEvent();
    subscribeOnOwnLoop(() -> {
      traceLater("stage " + await(stage));
      traceLater("queue " + queue.take());
      await(event);
    });

    stage.complete(1);
    trace.assertIs("stage 1");
    queue.offer(2);
    trace.assertIs("stage 1", "queue 2");
    event.set();
    trace.assertIs("stage 1", "queue 2", "onComplete");
  }

  @OnEach(without = GIVEN_LOOP)
  void aCancelReturnsOnceTheBodyHasCleanedUp(BuilderForm builder) {
    Probe probe = subscribe(builder.of(() -> hangThenTrace("cleaned up")));

    probe.cancel();

    trace.assertIs("cleaned up");
  }

  @OnEach(with = BACKPRESSURE)
  void aRequestReturnsOnceTheBodyHasEmitted(StreamBuilder builder) {
    Probe probe = subscribe(builder.of(out -> EmitContract.emitUpTo(3, out)), 0);

    probe.request(2);
    probe.items.assertIs(1, 2);
    probe.request(1);
    trace.assertIs("onComplete");
  }

  @OnEach(without = GIVEN_LOOP)
  void timeStandsStillWhileBlockingWorkRuns(BuilderForm builder) {
    Coroutine<Integer> body = () -> {
      for (int i = 0; i < 5; i++) {
        toThread(() -> RESULT);
        sleep(ofHours(1));
      }
      return toThread(() -> RESULT);
    };
    subscribe(builder.of(body));

    clock.advance(ofHours(5));

    trace.assertIs("onComplete");
  }

  @OnEach(without = GIVEN_LOOP, crossed = false)
  void aNestedSubscriptionFollowsTheSameClock(BuilderForm builder, AwaitForm form) {
    Publisher<Integer> inner = builder.of(() -> {
      sleep(ofHours(1));
      return RESULT;
    });
    subscribeOnOwnLoop(() -> {
      await(gatherSettled(createTask(() -> form.await(inner))));
      sleep(ofHours(1));
    });

    clock.advance(ofHours(2));

    trace.assertIs("onComplete");
  }

  @OnEach(crossed = false)
  void twoLoopsThatWakeEachOtherBothComeToRest(IteratorForm form, StreamBuilder builder) {
    Producer<Integer> hourly = out -> {
      for (int hour = 1; hour <= 3; hour++) {
        sleep(ofHours(1));
        EmitContract.emitUpTo(2, out);
      }
    };
    subscribeOnOwnLoop(() -> {
      for (Integer item : form.open(builder.of(hourly), ledger)) {
        ledger.deliver(toThread(() -> item));
      }
    });

    clock.advance(ofHours(2));
    ledger.delivered.assertIs(1, 2, 1, 2);
    clock.advance(ofHours(1));
    trace.assertIs("onComplete");
  }

  @OnEach(without = GIVEN_LOOP, crossed = false)
  void aCancelComesToRestInANestedSubscriptionToo(BuilderForm builder, AwaitForm form) {
    Publisher<Integer> inner = builder.of(() -> hangThenTrace("inner cleaned up"));
    subscribeOnOwnLoop(() -> withTimeout(ofHours(1), () -> form.await(inner)));

    clock.advance(ofHours(1));

    assertEquals(Set.of("inner cleaned up", "onError"), Set.copyOf(trace.entries()));
  }

  @Test
  void theWaitForAnIdleLoopIsBounded() {
    Gate stuck = new Gate();

    Probe probe = subscribeOnOwnLoop(stuck::block);
    assertFalse(probe.hasEnded());
    stuck.open();

    probe.completion();
  }

  @OnEach
  void aGivenLoopKeepsItsOwnTime(LoopBuilder builder) {
    Coroutine<Integer> body = () -> {
      sleep(ofMillis(1));
      return RESULT;
    };

    subscribe(builder.of(EventLoop.create(), body)).completion();
  }

  @OnEach(without = GIVEN_LOOP)
  void theClockIsChosenAtSubscription(BuilderForm builder) {
    Publisher<Integer> assembledUnderVirtualTime = builder.of(() -> {
      sleep(ofMillis(1));
      return RESULT;
    });
    clock.close();

    subscribe(assembledUnderVirtualTime).completion();
  }

  private Probe subscribeOnOwnLoop(Coroutine.OfVoid body) {
    BuilderForm builder = bridge.all(BuilderForm.class).stream()
        .filter(b -> !b.is(GIVEN_LOOP))
        .findFirst()
        .orElseThrow();
    return subscribeTo(builder, body);
  }
}
