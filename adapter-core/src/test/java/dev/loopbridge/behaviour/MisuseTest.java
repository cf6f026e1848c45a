package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.asCompleted;
import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.currentTask;
import static dev.loopbridge.Async.ensureFuture;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.gatherSettled;
import static dev.loopbridge.Async.generate;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.taskGroup;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.waitUntil;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.ReturnWhen.ALL_COMPLETED;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.Async;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Output;
import dev.loopbridge.Promise;
import dev.loopbridge.Task;
import dev.loopbridge.TaskGroup;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.sync.AsyncCondition;
import dev.loopbridge.sync.AsyncEvent;
import dev.loopbridge.sync.AsyncLock;
import dev.loopbridge.sync.AsyncQueue;
import dev.loopbridge.sync.AsyncSemaphore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** That a mistake fails at the call, with a message that says what to write instead. */
class MisuseTest extends CoreFixture {
  /** Calls that need a task, even those that would not have had to wait. */
  static Stream<Arguments> callsThatNeedATask() {
    Promise<Integer> done = EventLoop.create().createFuture();
    done.complete(1);
    return Stream.of(
        call("await()", done::await),
        call("await()", () -> await(() -> 1)),
        call("await()", () -> await(CompletableFuture.completedFuture(1))),
        call("sleep()", () -> sleep(Duration.ZERO)),
        call("currentTask()", Async::currentTask),
        call("waitFor()", () -> waitFor(done, null)),
        call("withTimeout()", () -> withTimeout(ofSeconds(1), () -> 1)),
        call("waitUntil()", () -> waitUntil(ALL_COMPLETED, List.of(done), null)),
        call("asCompleted()", () -> asCompleted(List.of(done))),
        call("taskGroup()", () -> taskGroup(group -> 1)),
        call("runTaskGroup()", () -> runTaskGroup(group -> {})),
        call("generate()", () -> generate(out -> {})),
        call("toThread()", () -> toThread(() -> 1)),
        call("zip()", () -> zip(done, done, Integer::sum)),
        call("race()", () -> race(done)),
        call("mapConcurrent()", () -> mapConcurrent(List.of(), 1, item -> item)),
        call("acquire()", new AsyncLock()::acquire),
        call("acquire()", new AsyncSemaphore()::acquire),
        call("await()", new AsyncEvent()::await),
        call("await()", new AsyncCondition()::await),
        call("put()", () -> new AsyncQueue<Integer>().put(1)),
        call("take()", new AsyncQueue<Integer>()::take),
        call("join()", new AsyncQueue<Integer>()::join));
  }

  static Stream<Arguments> callsThatNeedALoop() {
    return Stream.of(
        call("createTask()", () -> createTask(() -> 1)),
        call("createDaemonTask()", () -> createDaemonTask(() -> {})),
        call("ensureFuture()", () -> ensureFuture(() -> 1)),
        call("gather()", () -> gather(() -> 1)),
        call("gatherSettled()", () -> gatherSettled(() -> 1)),
        call("shield()", () -> shield(() -> 1)),
        call("EventLoop.current()", EventLoop::current));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({"callsThatNeedATask", "callsThatNeedALoop"})
  void outsideACoroutine(String name, Executable call) {
    assertThat(refusal(call))
        .startsWith(name)
        .contains(Thread.currentThread().getName(), "mono(() -> ...)", "Async.run(() -> ...)");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({"callsThatNeedATask", "callsThatNeedALoop"})
  void insideToThread(String name, Executable call) throws Exception {
    String message = run(() -> toThread(() -> refusal(call)));

    assertThat(message).startsWith(name).contains("before or after toThread");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("callsThatNeedATask")
  void inALoopCallback(String name, Executable call) throws Exception {
    String message =
        CompletableFuture.supplyAsync(() -> refusal(call), newLoop()).get();

    assertThat(message).startsWith(name).contains("loop callback", "createTask(() -> ...)");
  }

  @Test
  void suspendingInADoneCallback() throws Exception {
    virtually(() -> {
      createTask(() -> 1).addDoneCallback(done -> trace.add(refusal(done::await)));
      turns();
    });

    assertThat(trace.entries()).singleElement().asString().contains("createTask(() -> ...)");
  }

  @Test
  void aTaskAwaitingItself() throws Exception {
    String message = run(() -> await(createTask("billing", () -> refusal(currentTask()::await))));

    assertThat(message).contains("billing cannot await itself", "from another task");
  }

  @Test
  void aTaskAwaitingItselfThroughAnother() throws Exception {
    virtually(() -> {
      Task<?> main = currentTask();

      assertThat(refusal(createTask("child", () -> main.await())::await))
          .contains("child cannot await itself, through task \"main\"");
    });
  }

  @Test
  void aTaskAwaitingItselfThroughACombinator() throws Exception {
    virtually(() -> {
      Task<?> self = currentTask();

      assertThat(List.<Executable>of(
              () -> await(gather(self)), () -> zip(self, () -> 1, (a, b) -> b), () -> race(self)))
          .allSatisfy(call -> assertThat(assertThrows(IllegalStateException.class, call))
              .hasMessageContaining("main cannot await itself"));
    });
  }

  @Test
  void aCancelThatComesRoundAGatherFailsIt() throws Exception {
    virtually(() -> {
      Future<?> circle = gather(currentTask(), createTask(Steps::hang));
      EventLoop.current().callSoon(currentTask()::cancel);

      assertThrows(CancelledError.class, circle::await);
      assertThat(refusal(circle::result)).contains("Leave that task out");
    });
  }

  @Test
  void runUntilCompleteOnTheCallersOwnLoop() throws Exception {
    EventLoop loop = newLoop();
    Executable reenter = () -> loop.runUntilComplete(() -> traceLater("ran"));

    assertThat(loop.runUntilComplete(() -> refusal(reenter))).contains("write await(...)");
    assertThat(CompletableFuture.supplyAsync(() -> refusal(reenter), loop).get())
        .contains("in a callback, createTask(...)");
    assertFinalTrace();
  }

  @Test
  void readingAnIteratorThatItsTasksEndClosed() throws Exception {
    virtually(() -> {
      Task<List<AsyncIterator<?>>> opener = createTask(
          "opener", () -> List.of(generate(out -> out.emit(1)), asCompleted(List.of(() -> 1))));

      for (AsyncIterator<?> orphan : await(opener)) {
        assertThat(List.of(refusal(orphan::hasNext), refusal(orphan::next)))
            .allSatisfy(message -> assertThat(message)
                .contains("task \"opener\"", "Open it in the task that reads it"));
      }
    });
  }

  @Test
  void aReaderThatIsWaitingWhenTheOpenerEndsIsToldSo() throws Exception {
    virtually(() -> {
      Task<Task<String>> opener = createTask(() -> {
        AsyncIterator<Integer> items = generate(out -> hang());
        return started(() -> refusal(items::hasNext));
      });

      assertThat(await(await(opener))).contains("Open it in the task that reads it");
    });
  }

  @Test
  void readingAnIteratorFromAnotherLoop() throws Exception {
    EventLoop other = newLoop();

    run(() -> {
      AsyncIterator<Integer> items = generate(out -> out.emit(1));

      assertThat(await(other.createTask(() -> refusal(items::next)))).contains("AsyncQueue");
      assertEquals(1, items.next());
    });
  }

  @Test
  void emitAfterTheGeneratorEnded() throws Exception {
    virtually(() -> {
      AtomicReference<Output<Integer>> leaked = new AtomicReference<>();
      assertFalse(Async.<Integer>generate(leaked::set).hasNext());

      assertThat(refusal(() -> leaked.get().emit(1))).contains("Emit from the body");
    });
  }

  @Test
  void askingAPendingFutureForItsResult() {
    Promise<Integer> pending = newLoop().createFuture();

    assertThat(refusal(pending::result)).startsWith("result()").contains("Call await()");
    assertThat(refusal(pending::outcome)).startsWith("outcome()").contains("addDoneCallback");
  }

  @Test
  void addingToAFinishedTaskGroup() throws Exception {
    virtually(() -> {
      TaskGroup finished = taskGroup(group -> group);

      assertThat(refusal(() -> finished.createTask(() -> 1))).contains("open another group");
    });
  }

  @Test
  void addingToATaskGroupFromAnotherThread() throws Exception {
    virtually(() ->
        runTaskGroup(group -> assertThat(toThread(() -> refusal(() -> group.createTask(() -> 1))))
            .contains("loop.callSoon(...)")));
  }

  @Test
  void usingAConditionWithoutItsLock() throws Exception {
    AsyncCondition condition = new AsyncCondition();

    virtually(() -> assertThat(List.of(
            refusal(condition::await),
            refusal(() -> condition.signal(1)),
            refusal(condition::signalAll)))
        .allMatch(message -> message.contains("lock.acquire()")));
  }

  @Test
  void oneTaskDoneTooMany() {
    assertThat(refusal(new AsyncQueue<Integer>()::taskDone)).contains("once for each take()");
  }

  private static String refusal(Executable call) {
    return assertThrows(IllegalStateException.class, call).getMessage();
  }

  private static Arguments call(String name, Executable call) {
    return Arguments.of(name, call);
  }
}
