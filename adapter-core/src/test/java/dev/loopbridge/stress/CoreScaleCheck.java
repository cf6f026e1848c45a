package dev.loopbridge.stress;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.dumpTasks;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.generate;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Async;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Promise;
import dev.loopbridge.ReturnWhen;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Fixture;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.sync.AsyncSemaphore;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

/**
 * Work that must be linear, at sizes at which a quadratic run would outlast the test's timeout, and
 * structures that are deeper than any stack.
 */
class CoreScaleCheck extends Fixture {
  private static final int MANY = 200_000;
  private static final int DEEP = 30_000;
  private static final int TASKS = Sizes.tasks(100_000, 500);

  @Test
  void manyCallbacksCanBeRemovedFromOneFuture() throws Exception {
    Async.run(() -> {
      Promise<Integer> promise = EventLoop.current().createFuture();
      List<Consumer<Future<Integer>>> callbacks = IntStream.range(0, MANY)
          .<Consumer<Future<Integer>>>mapToObj(i -> done -> trace.add("ran " + i))
          .toList();
      callbacks.forEach(promise::addDoneCallback);
      assertEquals(
          MANY, callbacks.stream().mapToInt(promise::removeDoneCallback).sum());
      promise.complete(RESULT);
    });
    trace.assertIs();
  }

  @Test
  void aLineOfTasksThatEachAwaitTheLastCanGrowWhileItIsServed() throws Exception {
    Async.run(() -> {
      AsyncSemaphore service = new AsyncSemaphore(0);
      Future<Integer> last = createTask(() -> 0);
      for (int i = 0; i < 2 * TASKS; i++) {
        Future<Integer> previous = last;
        last = createTask(() -> {
          int served = previous.await();
          service.acquire();
          return served + 1;
        });
        if (i >= TASKS) {
          service.release();
          sleep(Duration.ZERO);
        }
      }
      IntStream.range(0, TASKS).forEach(rest -> service.release());
      assertEquals(2 * TASKS, last.await());
    });
  }

  @Test
  void manyTasksCanAwaitOneLargeGatherAndBeCancelled() throws Exception {
    Async.run(() -> {
      List<Promise<Integer>> parts = Stream.generate(EventLoop.current()::<Integer>createFuture)
          .limit(MANY)
          .toList();
      Future<List<Integer>> all = gather(parts);
      List<Task<List<Integer>>> waiters =
          Stream.generate(() -> createTask(all::await)).limit(TASKS).toList();
      sleep(Duration.ZERO);
      waiters.forEach(Task::cancel);
      waitUntil(ReturnWhen.ALL_COMPLETED, waiters, null);
      assertTrue(waiters.stream().allMatch(Task::isCancelled));
    });
  }

  @Test
  void aLargeGatherCanBeReadManyTimes() throws Exception {
    Async.run(() -> {
      Future<List<Integer>> all = gather(Collections.nCopies(MANY, createTask(() -> RESULT)));
      for (int i = 0; i < MANY; i++) {
        assertEquals(MANY, all.await().size());
      }
    });
  }

  @Test
  void deeplyNestedGathersAndShieldsCanBeShieldedAndRead() throws Exception {
    Async.run(() -> {
      Promise<Integer> innermost = EventLoop.current().createFuture();
      Future<?> outermost = innermost;
      for (int i = 0; i < DEEP; i++) {
        outermost = i < DEEP / 2 ? gather(outermost) : shield(outermost);
      }
      assertThat(dumpTasks()).contains("main");
      innermost.complete(RESULT);
      assertEquals(1, assertInstanceOf(List.class, outermost.await()).size());
    });
  }

  @Test
  void aCancelReachesTheInnermostOfDeeplyNestedGathers() throws Exception {
    Async.run(() -> {
      Promise<Integer> innermost = EventLoop.current().createFuture();
      Future<?> outermost = innermost;
      for (int i = 0; i < DEEP; i++) {
        outermost = gather(outermost);
      }
      outermost.cancel();
      assertThrows(CancelledError.class, outermost::await);
      assertTrue(innermost.isCancelled());
    });
  }

  @Test
  void aCancelTravelsAlongTasksThatAwaitEachOthersStages() throws Exception {
    Chain chain = new Chain(2_000, rest -> await(createTask(rest).toCompletableFuture()));
    Async.run(() -> {
      Task<Integer> first = createTask(chain::run);
      chain.built.await();
      first.cancel();
      toThread(Executors.callable(chain::blockUntilUnwound));
    });
  }

  @Test
  void aLongPipelineOfGeneratorsCanBeClosed() throws Exception {
    int length = Sizes.tasks(10_000, 500);
    Async.run(() -> {
      AsyncIterator<Integer> last = generate(out -> out.emit(0));
      for (int i = 0; i < length; i++) {
        AsyncIterator<Integer> previous = last;
        last = generate(out -> {
          try (previous) {
            out.emit(previous.next() + 1);
          }
        });
      }
      assertEquals(length, last.next());
      last.close();
      assertEquals(1, CurrentTask.loopEvenInOperator("the test").liveTasks().size());
    });
  }

  @Test
  @EnabledForJreRange(minVersion = 21, disabledReason = "Platform threads need no carrier")
  void aComputingBodySharesItsCarrierOrIsLogged() throws Exception {
    List<String> oneCarrier =
        List.of("-Djdk.virtualThreadScheduler.parallelism=1", "-Dloopbridge.threads=virtual");
    assertThat(Fork.run(oneCarrier, Carriers.class)).contains("shared");
  }
}
