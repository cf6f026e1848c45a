package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.ensureFuture;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.assertCollected;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.raiseLater;
import static dev.loopbridge.contract.Steps.startThread;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.EventLoop;
import dev.loopbridge.Handle;
import dev.loopbridge.Promise;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.sync.AsyncQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EventLoopTest extends CoreFixture {
  private EventLoop loop;

  @BeforeEach
  void createLoop() {
    loop = newLoop();
  }

  @Test
  void callsFromManyThreadsRunOneAtATimeInEachThreadsOrder() throws Exception {
    List<Integer> expected = IntStream.range(0, 500).boxed().toList();
    Map<Integer, List<Integer>> unguarded = new HashMap<>();
    AtomicInteger inside = new AtomicInteger();
    CountDownLatch ran = new CountDownLatch(4 * expected.size());

    for (int caller : List.of(0, 1, 2, 3)) {
      startThread(() -> expected.forEach(i -> loop.execute(() -> {
        assertEquals(1, inside.incrementAndGet());
        unguarded.computeIfAbsent(caller, key -> new ArrayList<>()).add(i);
        inside.decrementAndGet();
        ran.countDown();
      })));
    }
    ran.await();

    assertEquals(Map.of(0, expected, 1, expected, 2, expected, 3, expected), unguarded);
  }

  @Test
  void noCallFromAnotherThreadWaitsForABusyLoop() throws Exception {
    Gate busy = new Gate();
    Promise<Integer> promise = loop.createFuture();
    Task<Integer> hanging = startedOn(loop, Steps::hang);
    loop.callSoon(busy::block);
    busy.blockUntilReached();

    loop.callSoon(() -> trace.add("callSoon"));
    assertTrue(loop.callSoon(() -> trace.add("cancelled")).cancel());
    loop.createTask(() -> trace.add("task"));
    promise.addDoneCallback(done -> trace.add("done callback"));
    assertTrue(promise.complete(1));
    assertEquals(1, promise.result());
    assertTrue(hanging.cancel());
    loop.callAt(loop.time(), () -> trace.add("callAt"));
    trace.assertIs();
    busy.open();

    assertFinalTrace("callSoon", "task", "done callback", "callAt");
    assertTrue(hanging.isCancelled());
  }

  @Test
  void theThreadThatWakesALoopRunsNoneOfItsCallbacks() {
    Journal<Thread> threads = new Journal<>();
    Promise<Integer> promise = loop.createFuture();
    promise.addDoneCallback(done -> threads.add(Thread.currentThread()));

    promise.complete(1);
    loop.callSoon(() -> threads.add(Thread.currentThread()));

    assertThat(threads.blockUntil("two", all -> all.size() == 2))
        .doesNotContain(Thread.currentThread());
  }

  @Test
  void aBlockedTimerCallbackDelaysNoOtherLoopsTimer() {
    Gate blocked = new Gate();
    loop.callLater(ofMillis(1), blocked::block);
    blocked.blockUntilReached();

    newLoop().callLater(ofMillis(1), () -> trace.add("rang"));

    trace.assertBecomes("rang");
    blocked.open();
  }

  @Test
  void anEarlierTimerWakesALoopThatWasWaitingForALaterOne() throws Exception {
    loop.callLater(ofHours(1), () -> trace.add("late"));
    drain(loop);

    loop.callLater(ofMillis(1), () -> trace.add("early"));

    trace.assertBecomes("early");
  }

  @Test
  void aHandleCancelsOnceAndOnlyBeforeItsCallbackStarts() {
    Handle pending = loop.callLater(ofHours(1), () -> trace.add("pending"));
    Handle ran = loop.callSoon(() -> trace.add("ran"));
    trace.assertBecomes("ran");

    assertTrue(pending.cancel());
    assertFalse(pending.cancel());
    assertFalse(ran.cancel());
  }

  @Test
  void currentIsTheSameObjectInTasksAndCallbacks() throws Exception {
    assertSame(loop, loop.runUntilComplete(EventLoop::current));
    assertSame(loop, CompletableFuture.supplyAsync(EventLoop::current, loop).get());
  }

  @Test
  void aCallbackMayStartTasksAndGatherThem() {
    loop.callSoon(() -> gather(createTask(() -> 1), shield(() -> 2), ensureFuture(() -> 3))
        .addDoneCallback(all -> trace.add(all.outcome().toString())));

    assertFinalTrace("Success[value=[1, 2, 3]]");
  }

  @Test
  void aCallbacksInterruptDoesNotReachTheNextCallback() {
    loop.callSoon(() -> {
      loop.callSoon(() -> trace.add("interrupted: " + Thread.interrupted()));
      Thread.currentThread().interrupt();
    });

    trace.assertBecomes("interrupted: false");
  }

  @Test
  void runUntilCompleteReturnsTheValueOrThrowsTheFailureItself() throws Exception {
    assertEquals(RESULT, loop.runUntilComplete(() -> RESULT));
    assertNull(loop.runUntilComplete(() -> null));
    assertThrowsSame(failure, () -> loop.runUntilComplete(() -> raiseLater(failure)));
    loop.close();
  }

  @Test
  void runUntilCompleteTakesAFutureOfAnyLoop() throws Exception {
    Task<Integer> foreign = newLoop().createTask(() -> traceLater("foreign"));

    assertEquals(RESULT, loop.runUntilComplete(foreign));
  }

  @Test
  void otherTasksGoOnAfterRunUntilComplete() throws Exception {
    Promise<Integer> go = loop.createFuture();
    Task<Integer> leftover = loop.runUntilComplete(() -> started(go::await));
    assertFalse(leftover.isDone());

    go.complete(1);

    assertEquals(1, leftover.toCompletableFuture().get());
  }

  @Test
  void severalThreadsMayBeInRunUntilCompleteAtOnce() throws Exception {
    AsyncQueue<Integer> queue = new AsyncQueue<>();
    FutureTask<Integer> taker = new FutureTask<>(() -> loop.runUntilComplete(queue::take));
    startThread(taker);

    assertTrue(loop.runUntilComplete(() -> queue.offer(1)));

    assertEquals(1, taker.get());
  }

  @Test
  void anInterruptOfRunUntilCompleteCancelsItsCoroutine() {
    Thread caller = Thread.currentThread();

    assertThrows(
        InterruptedException.class,
        () -> loop.runUntilComplete(() -> {
          caller.interrupt();
          return hangThenTrace("cleaned up");
        }));

    assertFinalTrace("cleaned up");
  }

  @Test
  void anInterruptOfRunUntilCompleteLeavesAFutureAlone() {
    Promise<Integer> promise = loop.createFuture();
    Thread.currentThread().interrupt();

    assertThrows(InterruptedException.class, () -> loop.runUntilComplete(promise));

    assertFalse(promise.isDone());
  }

  @Test
  void anIdleLoopHoldsNoThreadEvenWithATimerPending() throws Exception {
    loop.callLater(ofHours(1), () -> trace.add("rang"));
    Thread ofTask = loop.runUntilComplete(Thread::currentThread);
    Thread ofCallback =
        CompletableFuture.supplyAsync(Thread::currentThread, loop).get();

    eventually(() -> !ofTask.isAlive() && !ofCallback.isAlive(), () -> "A thread lingers.");

    assertEquals(RESULT, loop.runUntilComplete(() -> RESULT));
  }

  @Test
  void anIdleLoopNeedNotBeClosedToBeCollected() throws Exception {
    WeakReference<EventLoop> forgotten = EventLoop.create().runUntilComplete(() -> {
      withTimeout(ofHours(1), () -> sleep(ofMillis(1)));
      return new WeakReference<>(EventLoop.current());
    });

    assertCollected(forgotten);
  }
}
