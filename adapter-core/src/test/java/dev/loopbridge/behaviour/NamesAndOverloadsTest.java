package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.Async;
import dev.loopbridge.Combiner3;
import dev.loopbridge.Combiner4;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.sync.AsyncBarrier;
import dev.loopbridge.sync.AsyncCondition;
import dev.loopbridge.sync.AsyncEvent;
import dev.loopbridge.sync.AsyncLock;
import dev.loopbridge.sync.AsyncQueue;
import dev.loopbridge.sync.AsyncSemaphore;
import dev.loopbridge.sync.Permit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class NamesAndOverloadsTest extends CoreFixture {
  @Test
  void aBodyWithNoResultNeedsNoReturn() throws Exception {
    newLoop().runUntilComplete(() -> {
      toThread(() -> trace.add("toThread"));
      toThread(CompletableFuture.delayedExecutor(0, TimeUnit.SECONDS), () -> trace.add("executor"));
      await(shield(() -> trace.add("shield")));
      waitFor(() -> trace.add("waitFor"), ofHours(1));
    });

    trace.assertIs("toThread", "executor", "shield", "waitFor");
  }

  @Test
  void aCallThatCouldStandAloneStillGivesItsResult() throws Exception {
    Supplier<Integer> one = () -> 1;

    int sum = newLoop()
        .runUntilComplete(() -> toThread(() -> one.get())
            + toThread(one::get)
            + await(shield(() -> one.get()))
            + waitFor(one::get, null));

    assertEquals(4, sum);
  }

  @Test
  void theCombinerOfTwoOperandsMayAwaitAndThrow() throws Exception {
    virtually(() -> {
      int sum = zip(valueAfter(1, 1), valueAfter(1, 2), (a, b) -> await(valueAfter(1, a + b)));

      assertEquals(3, sum);
      assertThrowsSame(failure, () -> zip(() -> 1, () -> 2, (a, b) -> raise(failure)));
    });
  }

  @Test
  void daemonsAndTasksOfALoopTakeAName() throws Exception {
    virtually(() -> runTaskGroup(group -> {
      EventLoop loop = EventLoop.current();

      assertThat(List.<Task<?>>of(
              createDaemonTask("a", () -> {}),
              group.createDaemonTask("b", () -> {}),
              loop.createTask("c", () -> {}),
              loop.createTask("d", () -> 1)))
          .map(Task::name)
          .containsExactly("a", "b", "c", "d");
    }));
  }

  @Test
  void theSyncClassesPrintTheirState() throws Exception {
    virtually(() -> {
      AsyncLock lock = new AsyncLock();
      AsyncCondition condition = new AsyncCondition(lock);
      AsyncEvent event = new AsyncEvent();
      AsyncBarrier barrier = new AsyncBarrier(2);
      AsyncQueue<Integer> queue = new AsyncQueue<>(1);
      AsyncQueue<Integer> closed = new AsyncQueue<>();
      Permit permit = lock.acquire();
      queue.put(1);
      closed.close();
      createTask(lock::acquire);
      createTask(event::await);
      createTask(barrier::await);
      createTask(() -> queue.put(2));
      turns();

      assertThat(List.of(permit, condition, event, barrier, queue, closed, new AsyncSemaphore(2)))
          .map(Object::toString)
          .containsExactly(
              "Permit[held]",
              "AsyncCondition[0 waiting, AsyncLock[locked, 1 waiting]]",
              "AsyncEvent[not set, 1 waiting]",
              "AsyncBarrier[1 of 2 waiting]",
              "AsyncQueue[size 1 of 1, 0 waiting to take, 1 waiting to put]",
              "AsyncQueue[size 0, closed, 0 waiting to take, 0 waiting to put]",
              "AsyncSemaphore[2 free, 0 waiting]");
    });
  }

  @Test
  void zipOfThreeOrFourTakesACombinerOfWiderArgumentsAndANarrowerResult() throws Exception {
    Combiner3<Object, Object, Object, String> three = (a, b, c) -> "" + a + b + c;
    Combiner4<Object, Object, Object, Object, String> four = (a, b, c, d) -> "" + a + b + c + d;
    Coroutine<Integer> one = () -> 1;

    run(() -> {
      CharSequence ofThree =
          Async.<Integer, Integer, Integer, CharSequence>zip(one, one, one, three);
      assertEquals("111", ofThree);
      assertEquals("1111", zip(one, one, one, one, four));
    });
  }
}
