package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.dumpTasks;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.generate;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.taskGroup;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.Async;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.sync.AsyncEvent;
import dev.loopbridge.sync.AsyncQueue;
import dev.loopbridge.sync.AsyncSemaphore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.SynchronousQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class DumpTasksTest extends CoreFixture {
  @Test
  void tasksFormATreeWithOwnersWaitsAndDurations() throws Exception {
    virtually(() -> {
      createTask("order", () -> {
        sleep(ofSeconds(1));
        await(createTask("price", () -> sleep(ofHours(1))));
      });
      createTask("stock", () -> new AsyncQueue<Integer>().take());
      sleep(ofMillis(2_500));

      assertThat(taskLines())
          .containsExactly(
              "  \"main\" (no owner) is running",
              "    \"order\" (owner: \"main\") awaits task \"price\" for 1.500 s",
              "      \"price\" (owner: \"main\") awaits a sleep for 1.500 s",
              "    \"stock\" (owner: \"main\") awaits an item of an AsyncQueue for 2.500 s");
    });
  }

  @Test
  void aWaitInRealTimeGrowsFromZero() throws Exception {
    long start = System.nanoTime();
    Task<Integer> task = startedOn(newLoop(), DumpTasksTest::waitForTheWarehouse);

    eventually(() -> secondsWaitedBy(task) > 0, Async::dumpTasks);

    assertThat(secondsWaitedBy(task)).isLessThanOrEqualTo((System.nanoTime() - start) / 1e9);
    task.cancel();
  }

  private static double secondsWaitedBy(Task<?> task) {
    Matcher wait = Pattern.compile('"' + task.name() + "\" .* for (\\S+) s").matcher(dumpTasks());
    return wait.find() ? Double.parseDouble(wait.group(1)) : 0;
  }

  @Test
  void anyThreadSeesTheUsersFramesAndNoInternals() throws Exception {
    Task<Integer> task = startedOn(newLoop(), DumpTasksTest::waitForTheWarehouse);

    String dump = dumpTasks();
    task.cancel();

    assertThat(dump)
        .contains(task.name(), "DumpTasksTest.waitForTheWarehouse(DumpTasksTest.java:")
        .doesNotContain("dev.loopbridge.internal", "LockSupport", "Thread.run");
  }

  @Test
  void aBlockedLoopIsDumpedWithoutWaitingForIt() {
    Gate blocked = new Gate();
    EventLoop loop = newLoop();
    loop.createTask(() -> {
      createTask("next", () -> 1);
      blocked.block();
    });
    blocked.blockUntilReached();

    String dump = dumpTasks();
    blocked.open();

    assertThat(dump).containsSubsequence("is running", "Gate.block(", "\"next\"", "is ready");
  }

  @Test
  void everyLoopIsListedAndNoTaskThatHasEnded() throws Exception {
    Task<Integer> first = startedOn(newLoop(), Steps::hang);
    Task<Integer> second = startedOn(newLoop(), Steps::hang);

    assertThat(dumpTasks()).contains(quoted(first), quoted(second));

    run(() -> cancelAndAwait(first));
    eventually(() -> !dumpTasks().contains(quoted(first)), Async::dumpTasks);
    assertThat(dumpTasks()).contains(quoted(second));

    second.cancel();
    eventually(() -> dumpTasks().equals("No live tasks.\n"), Async::dumpTasks);
  }

  @Test
  void eachKindOfWaitIsNamed() throws Exception {
    Map<String, Coroutine<?>> waits = Map.of(
        "a future", Steps::hang,
        "a CompletionStage", () -> await(new CompletableFuture<>()),
        "a gather of 2", () -> await(gather(Steps::hang, Steps::hang)),
        "a task group", () -> taskGroup(group -> group.createTask(Steps::hang)),
        "race()", () -> race(Steps::hang),
        "a generator", () -> generate(out -> hang()).next(),
        "an AsyncEvent", new AsyncEvent()::await,
        "an AsyncSemaphore", new AsyncSemaphore(0)::acquire,
        "toThread", () -> toThread(new SynchronousQueue<Integer>()::take));

    virtually(() -> {
      waits.forEach((name, body) -> createTask(name, body));
      turns();

      for (String name : waits.keySet()) {
        assertThat(dumpTasks()).contains("\"" + name + "\" (owner: \"main\") awaits " + name + " ");
      }
    });
  }

  @Test
  void daemonsAndShieldedTasksAreToldApart() throws Exception {
    virtually(() -> {
      Task<Void> daemon = createDaemonTask(() -> hang());
      shield(createTask("audit", Steps::hang));

      assertThat(dumpTasks())
          .contains(quoted(daemon) + " (daemon, owner: \"main\")", "\n  \"audit\" (no owner)");
    });
  }

  private static Integer waitForTheWarehouse() throws Exception {
    return hang();
  }

  private static String quoted(Task<?> task) {
    return '"' + task.name() + '"';
  }

  private static List<String> taskLines() {
    return dumpTasks().lines().filter(line -> line.strip().startsWith("\"")).toList();
  }
}
