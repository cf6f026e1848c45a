package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.currentTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.waitUntil;
import static dev.loopbridge.ReturnWhen.ALL_COMPLETED;
import static dev.loopbridge.contract.Steps.PATIENCE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.TimeSource;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.sync.AsyncCondition;
import dev.loopbridge.sync.AsyncEvent;
import dev.loopbridge.sync.AsyncLock;
import dev.loopbridge.sync.AsyncQueue;
import dev.loopbridge.sync.AsyncSemaphore;
import dev.loopbridge.sync.Permit;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;

/**
 * The sync classes lose no permit or item when waiters on several loops are cancelled at random.
 * The seed fixes who cancels whom; the loops run in parallel, so the interleaving varies.
 */
class SyncPropertiesTest {
  private static final String SEED = "20262";
  private static final int TRIES = 40;
  private static final int LOOPS = 3;
  private static final int WAITERS = 8;

  /**
   * A waiter's loop, and which of the next in line it cancels when it is served: just before or just
   * after it wakes the next, which is when a wake-up could be lost.
   */
  record Waiter(int loop, int victim, boolean cancelsFirst) {}

  @Provide
  Arbitrary<List<Waiter>> waiters() {
    return Combinators.combine(
            Arbitraries.integers().between(0, LOOPS - 1),
            Arbitraries.integers().between(0, 3),
            Arbitraries.of(true, false))
        .as(Waiter::new)
        .list()
        .ofSize(WAITERS);
  }

  @Property(seed = SEED, tries = TRIES, shrinking = ShrinkingMode.OFF)
  void aLockHasOneHolderAndEndsUpFree(@ForAll("waiters") List<Waiter> waiters) throws Exception {
    AsyncLock lock = new AsyncLock();

    assertPermitsAreKept(waiters, 1, lock::acquire);
  }

  @Property(seed = SEED, tries = TRIES, shrinking = ShrinkingMode.OFF)
  void aSemaphoreKeepsItsPermits(
      @ForAll("waiters") List<Waiter> waiters, @ForAll @IntRange(min = 1, max = 3) int permits)
      throws Exception {
    AsyncSemaphore semaphore = new AsyncSemaphore(permits);

    assertPermitsAreKept(waiters, permits, semaphore::acquire);
  }

  @Property(seed = SEED, tries = TRIES, shrinking = ShrinkingMode.OFF)
  void anItemPassesThroughEveryTakerThatIsNotCancelled(@ForAll("waiters") List<Waiter> waiters)
      throws Exception {
    AsyncQueue<Integer> queue = new AsyncQueue<>();
    AtomicInteger served = new AtomicInteger();

    contend(waiters, () -> queue.offer(0), () -> {
      int count = queue.take();
      served.incrementAndGet();
      return () -> queue.offer(count + 1);
    });

    assertEquals(served.get(), queue.poll());
    assertNull(queue.poll());
  }

  @Property(seed = SEED, tries = TRIES, shrinking = ShrinkingMode.OFF)
  void eachPutThatReturnedAddedOneItemAndNoOtherDid(@ForAll("waiters") List<Waiter> waiters)
      throws Exception {
    AsyncQueue<String> queue = new AsyncQueue<>(1);
    Journal<String> put = new Journal<>();
    Journal<String> polled = new Journal<>();
    queue.offer("first");
    put.add("first");
    Runnable makeRoom = () -> polled.add(queue.poll());

    contend(waiters, makeRoom, () -> {
      queue.put(currentTask().name());
      put.add(currentTask().name());
      return makeRoom;
    });

    assertThat(polled.entries()).containsExactlyInAnyOrderElementsOf(put.entries());
    assertTrue(queue.isEmpty());
  }

  @Property(seed = SEED, tries = TRIES, shrinking = ShrinkingMode.OFF)
  void aConditionLosesNeitherASignalNorItsLock(@ForAll("waiters") List<Waiter> waiters)
      throws Exception {
    AsyncLock lock = new AsyncLock();
    AsyncCondition available = new AsyncCondition(lock);
    AtomicInteger holders = new AtomicInteger();
    boolean[] open = {false};
    Runnable openUp = () -> {
      try (Permit permit = lock.acquire()) {
        open[0] = true;
        available.signal(1);
      }
    };

    contend(waiters, openUp, () -> {
      Permit permit = lock.acquire();
      try {
        while (!open[0]) {
          available.await();
        }
      } catch (CancelledError cancel) {
        permit.close();
        throw cancel;
      }
      assertEquals(1, holders.incrementAndGet());
      return () -> {
        holders.decrementAndGet();
        available.signal(1);
        permit.close();
      };
    });

    assertFalse(lock.isLocked());
  }

  @Property(seed = SEED, tries = TRIES, shrinking = ShrinkingMode.OFF)
  void anEventWakesEveryWaiterThatIsNotCancelled(@ForAll("waiters") List<Waiter> waiters)
      throws Exception {
    AsyncEvent event = new AsyncEvent();

    contend(waiters, event::set, () -> {
      event.await();
      return event::clear;
    });

    assertFalse(event.isSet());
  }

  private static void assertPermitsAreKept(
      List<Waiter> waiters, int permits, Supplier<Permit> acquire) throws Exception {
    Coroutine<List<Permit>> acquireAll =
        () -> Stream.generate(acquire).limit(permits).toList();
    List<Permit> held = run(acquireAll);
    AtomicInteger holders = new AtomicInteger();

    contend(waiters, () -> held.forEach(Permit::close), () -> {
      Permit permit = acquire.get();
      assertThat(holders.incrementAndGet()).isLessThanOrEqualTo(permits);
      return () -> {
        holders.decrementAndGet();
        permit.close();
      };
    });

    run(TimeSource.virtual(), () -> {
      assertThat(waitFor(acquireAll, ofSeconds(1))).hasSize(permits);
      assertThrows(TimeoutException.class, () -> waitFor(acquire::get, ofSeconds(1)));
    });
  }

  /**
   * Lines the waiters up in {@code waitForTurn}, which returns what wakes the next of them, and
   * then runs {@code start}. Asserts that each is either served or the victim of a cancel.
   */
  private static void contend(List<Waiter> waiters, Runnable start, Coroutine<Runnable> waitForTurn)
      throws Exception {
    List<EventLoop> loops = Stream.generate(EventLoop::create).limit(LOOPS).toList();
    List<Task<Void>> tasks = new CopyOnWriteArrayList<>();
    Set<Task<Void>> victims = ConcurrentHashMap.newKeySet();
    try {
      for (Waiter waiter : waiters) {
        int victim = (tasks.size() + 1 + waiter.victim()) % WAITERS;
        Runnable cancel = () -> {
          victims.add(tasks.get(victim));
          tasks.get(victim).cancel();
        };
        EventLoop loop = loops.get(waiter.loop());
        tasks.add(loop.createTask(() -> {
          Runnable wakeNext = waitForTurn.await();
          (waiter.cancelsFirst() ? List.of(cancel, wakeNext) : List.of(wakeNext, cancel))
              .forEach(Runnable::run);
        }));
        CompletableFuture.runAsync(() -> {}, loop).get();
      }
      run(() -> {
        start.run();
        assertThat(waitUntil(ALL_COMPLETED, tasks, PATIENCE).pending()).isEmpty();
      });
      for (Task<Void> task : tasks) {
        if (!task.isCancelled() || !victims.contains(task)) {
          task.result();
        }
      }
    } finally {
      loops.forEach(EventLoop::close);
    }
  }
}
