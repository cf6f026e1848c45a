package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.internal.scheduler.ThreadKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ThreadsTest extends CoreFixture {
  private static final ThreadLocal<String> PLAIN = new ThreadLocal<>();
  private static final InheritableThreadLocal<String> INHERITABLE = new InheritableThreadLocal<>();

  @Test
  void allThreadsAreDaemonsAndOnlyThoseOfToThreadAreNeverVirtual() throws Exception {
    List<Thread> threads = run(() -> inTaskToThreadAndCallback(Thread::currentThread));

    boolean virtual = ThreadKind.chosen() == ThreadKind.VIRTUAL;
    assertThat(threads).allMatch(Thread::isDaemon);
    assertThat(threads)
        .extracting(thread -> thread.getClass() != Thread.class)
        .containsExactly(virtual, false, virtual);
  }

  @Test
  void theOneTimerThreadKeepsNoJvmAlive() throws Exception {
    run(() -> sleep(ofMillis(1)));
    run(() -> sleep(ofMillis(1)));

    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> thread.getName().equals("loopbridge-timer"))
        .singleElement()
        .matches(Thread::isDaemon);
  }

  @Test
  void aThreadServesOneTaskFromStartToEnd() throws Exception {
    Coroutine<Thread> body = () -> {
      Thread first = Thread.currentThread();
      sleep(ofSeconds(1));
      assertSame(first, Thread.currentThread());
      return first;
    };

    virtually(() -> {
      Task<Thread> task = createTask(body);
      List<Thread> threads = new ArrayList<>(await(gather(body, body, body)));
      threads.add(await(task));
      threads.add(await(body));

      assertThat(threads).doesNotHaveDuplicates().endsWith(Thread.currentThread());
    });
  }

  @Test
  void noThreadInheritsAnInheritableThreadLocal() throws Exception {
    INHERITABLE.set("caller");

    run(() -> {
      INHERITABLE.set("main");
      assertThat(inTaskToThreadAndCallback(INHERITABLE::get)).containsOnlyNulls();
    });
  }

  @Test
  void noKindOfCallbackSeesATasksThreadLocalUnlessThreadsArePooled() throws Exception {
    assumeFalse(ThreadKind.chosen() == ThreadKind.POOLED);
    virtually(() -> {
      PLAIN.set("main");
      EventLoop loop = EventLoop.current();
      Task<Void> task = createTask(() -> PLAIN.set("child"));
      task.addDoneCallback(done -> trace.add("done callback: " + PLAIN.get()));
      CompletableFuture<Void> stage =
          task.toCompletableFuture().thenRun(() -> trace.add("stage: " + PLAIN.get()));
      loop.callSoon(() -> trace.add("callSoon: " + PLAIN.get()));
      loop.callLater(ofSeconds(1), () -> trace.add("callLater: " + PLAIN.get()));

      await(stage);
      sleep(ofSeconds(2));

      assertEquals("main", PLAIN.get());
    });

    trace.assertIs("callSoon: null", "done callback: null", "stage: null", "callLater: null");
  }

  @Test
  void theExceptionHandlerIsACallbackLikeAnyOther() throws Exception {
    virtually(() -> {
      PLAIN.set("main");
      EventLoop.current().setExceptionHandler(error -> {
        trace.add("handler: " + PLAIN.get());
        createTask(() -> trace.add("its task"));
      });

      race(valueAfter(1, 1), failingCleanUp(failure));
      turns();
    });

    trace.assertIs("handler: null", "its task");
  }

  @Test
  void aTaskHasTheClassLoaderOfItsCreatorAndACallbackThatOfItsLoops() throws Exception {
    ClassLoader ofCaller = useNewClassLoader();

    run(() -> {
      assertSame(ofCaller, contextClassLoader());
      ClassLoader ofMain = useNewClassLoader();

      assertThat(inTaskToThreadAndCallback(ThreadsTest::contextClassLoader))
          .containsExactly(ofMain, ofMain, ofCaller);
    });
  }

  @Test
  void theClassLoaderIsTheCreatorsAndNotThatOfTheThreadThatStartsTheTask() throws Exception {
    EventLoop loop = newLoop();
    Gate busy = new Gate();
    loop.callSoon(busy::block);
    busy.blockUntilReached();
    ClassLoader first = useNewClassLoader();
    Task<ClassLoader> one = loop.createTask(ThreadsTest::contextClassLoader);
    ClassLoader second = useNewClassLoader();
    Task<ClassLoader> two = loop.createTask(ThreadsTest::contextClassLoader);

    busy.open();

    assertSame(first, loop.runUntilComplete(one));
    assertSame(second, loop.runUntilComplete(two));
  }

  @Test
  void tasksOfOneLoopShareStateWithoutLocks() throws Exception {
    int[] unguarded = {0};
    Coroutine<Integer> counter = () -> {
      for (int i = 0; i < 100; i++) {
        unguarded[0]++;
        sleep(Duration.ZERO);
      }
      return RESULT;
    };

    run(() -> await(gather(Collections.nCopies(10, counter))));

    assertEquals(1_000, unguarded[0]);
  }

  private static <T> List<T> inTaskToThreadAndCallback(Supplier<T> probe) throws Exception {
    return Arrays.asList(
        await(createTask(() -> probe.get())),
        toThread(probe::get),
        await(CompletableFuture.supplyAsync(probe, EventLoop.current())));
  }

  private static ClassLoader contextClassLoader() {
    return Thread.currentThread().getContextClassLoader();
  }

  private static ClassLoader useNewClassLoader() {
    ClassLoader loader = new ClassLoader(contextClassLoader()) {};
    Thread.currentThread().setContextClassLoader(loader);
    return loader;
  }
}
