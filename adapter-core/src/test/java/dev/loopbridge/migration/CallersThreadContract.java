package dev.loopbridge.migration;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.onAnotherThread;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofHours;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.TimeSource;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Journal;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

/** That a body which is called, rather than subscribed to, stays on the thread of its caller. */
abstract class CallersThreadContract extends BridgeFixture {
  private static final ThreadLocal<String> UNREGISTERED = new ThreadLocal<>();

  private final Idioms idioms;

  CallersThreadContract(Bridge bridge, Idioms idioms) {
    super(bridge);
    this.idioms = idioms;
  }

  @Test
  void runScopeAndAnAwaitedBuilderHaveTheCallersThreadStackAndThreadLocals() throws Exception {
    Thread caller = Thread.currentThread();
    Coroutine<Integer> check = () -> {
      turns();
      assertSame(caller, Thread.currentThread());
      assertTrue(Arrays.stream(new Throwable().getStackTrace())
          .anyMatch(frame -> frame.getMethodName().startsWith("runScopeAndAnAwaitedBuilder")));
      trace.add(UNREGISTERED.get());
      return RESULT;
    };

    UNREGISTERED.set("mine");
    try {
      run(check);
      run(() -> scope(check));
      run(() -> idioms.await(idioms.builder(check)));
    } finally {
      UNREGISTERED.remove();
    }

    trace.assertIs("mine", "mine", "mine");
  }

  @Test
  @EnabledForJreRange(minVersion = 25)
  void aScopedValueReachesEachCalledBodyButNoTask() throws Exception {
    ScopedValues user = new ScopedValues();
    Coroutine<Object> read = user::get;
    Object builder = idioms.builder(() -> {
      trace.add("builder: " + user.get());
      return RESULT;
    });

    user.where(
        "ada",
        () -> run(() -> {
          trace.add("run: " + user.get());
          trace.add("scope: " + scope(read));
          trace.add("task: " + await(createTask(read)));
          return user.where("bob", () -> idioms.await(builder));
        }));

    trace.assertIs("run: ada", "scope: ada", "task: unbound", "builder: bob");
  }

  @Test
  void anAwaitedBuilderTakesTurnsOnItsCallersLoop() throws Exception {
    run(() -> {
      EventLoop loop = EventLoop.current();
      createTask(() -> trace.add("caller's task"));
      idioms.await(idioms.builder(() -> {
        assertSame(loop, EventLoop.current());
        onAnotherThread(() -> trace.add("blocking call"));
        return traceLater("builder");
      }));
    });

    trace.assertIs("blocking call", "caller's task", "builder");
  }

  @Test
  void aBuilderThatWasGivenTheCallersLoopStaysOnItsThread() throws Exception {
    assertTrue(staysOnThread(body -> idioms.builder(EventLoop.current(), body)));
  }

  @Test
  void aBuilderThatWasGivenAnotherLoopLeavesTheCallersThread() throws Exception {
    assertFalse(staysOnThread(body -> idioms.builder(EventLoop.create(), body)));
  }

  @Test
  void aBuilderThatAnAssemblyHookHasWrappedLeavesTheCallersThread() throws Exception {
    closeAfterTest(idioms.wrapOnAssembly());

    assertFalse(staysOnThread(idioms::builder));
  }

  @Test
  void buildersNestedVeryDeepMoveToNewThreadsAndStillCleanUpBeforeATimeout() throws Exception {
    Journal<Thread> threads = new Journal<>();

    run(TimeSource.virtual(), () -> {
      assertThrows(TimeoutException.class, () -> withTimeout(ofHours(1), () -> nest(300, threads)));
      trace.add("timeout");
    });

    trace.assertIs("cleaned up", "timeout");
    assertEquals(1, Set.copyOf(threads.entries().subList(0, 50)).size());
    assertNotEquals(1, Set.copyOf(threads.entries()).size());
  }

  private Integer nest(int depth, Journal<Thread> threads) throws Exception {
    threads.add(Thread.currentThread());
    return depth == 0
        ? hangThenTrace("cleaned up")
        : idioms.await(idioms.builder(() -> nest(depth - 1, threads)));
  }

  private boolean staysOnThread(Function<Coroutine<Integer>, Object> builder) throws Exception {
    Thread caller = Thread.currentThread();
    Coroutine<Integer> body = () -> caller.equals(Thread.currentThread()) ? 1 : 0;
    return run(() -> idioms.await(builder.apply(body))) == 1;
  }
}
