package dev.loopbridge.test;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.dumpTasks;
import static dev.loopbridge.Async.gatherSettled;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Timeout.ThreadMode.SAME_THREAD;
import static org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.sync.AsyncEvent;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;
import org.opentest4j.TestAbortedException;
import reactor.core.publisher.Mono;

/** Runs small test classes through JUnit, and looks at their results. */
class CoroutineTestTest {
  private static final List<Object> SEEN = new CopyOnWriteArrayList<>();

  @BeforeEach
  void forget() {
    SEEN.clear();
  }

  @CoroutineTest
  static class LifeCycle {
    @BeforeEach
    void before() {
      note("before");
    }

    @Test
    void test() {
      createDaemonTask(() -> new AsyncEvent().await());
      createTask(() -> note("child"));
      SEEN.add(Thread.currentThread());
    }

    @AfterEach
    void after() {
      note("after");
    }

    private static void note(String event) {
      sleep(ofMillis(1));
      SEEN.add(event);
    }
  }

  @Test
  void eachMethodAwaitsOnJUnitsThreadAndEndsWithItsTasks() {
    execute(selectClass(LifeCycle.class)).assertStatistics(tests -> tests.succeeded(1));
    assertThat(SEEN).containsExactly("before", Thread.currentThread(), "child", "after");
  }

  @CoroutineTest(virtualTime = true)
  abstract static class OnVirtualTime {}

  static class Kinds extends OnVirtualTime {
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void parameterized(int hours) {
      sleep(ofHours(hours));
    }

    @TestFactory
    List<DynamicTest> factory() {
      sleep(ofHours(1));
      return List.of(DynamicTest.dynamicTest("dynamic", () -> sleep(ofHours(1))));
    }

    @Test
    @CoroutineTest
    void theNearestAnnotationChoosesTheTime() throws Exception {
      assertEquals(0, withTimeout(ofHours(1), () -> await(Mono.delay(ofMillis(20)))));
    }

    @Nested
    class Inner {
      @Test
      void nested() {
        sleep(ofHours(1));
      }
    }
  }

  @Test
  void itServesEachKindOfTestAndIsInherited() {
    execute(selectClass(Kinds.class))
        .assertStatistics(tests -> tests.succeeded(5).failed(0));
  }

  @CoroutineTest
  static class Endings {
    @Test
    void childFails() {
      createTask(() -> assertEquals("kettle", "mug"));
    }

    @Test
    void childFailsWhileTheTestIsStuck() throws Exception {
      createTask(() -> assertEquals("kettle", "mug"));
      assertThrows(IOException.class, () -> await(Mono.never()));
    }

    @Test
    @CoroutineTest(virtualTime = true)
    void childFailsWhileTheTestPolls() {
      createTask(() -> assertEquals("kettle", "mug"));
      while (true) {
        sleep(ofMillis(10));
      }
    }

    @Test
    @CoroutineTest(virtualTime = true)
    void childFailsAndTheTestTimesOutByItself() throws Exception {
      createTask(() -> assertEquals("kettle", "mug"));
      withTimeout(ofHours(1), () -> await(Mono.never()));
    }

    @Test
    void callbackFailsWhileTheTestIsStuck() throws Exception {
      EventLoop.current().callSoon(() -> assertEquals("kettle", "mug"));
      await(Mono.never());
    }

    @Test
    void unownedTaskFails() {
      EventLoop.current().createTask(() -> assertEquals("kettle", "mug"));
      sleep(ofMillis(1));
    }

    @Test
    void childFailsAndTheTestIsAborted() {
      createTask(() -> assertEquals("kettle", "mug"));
      sleep(ofMillis(1));
      Assumptions.abort();
    }

    @Test
    @CoroutineTest(virtualTime = true)
    void failureIsReadLater() {
      Task<Void> failing = createTask(() -> assertEquals("kettle", "mug"));
      sleep(ofHours(1));
      assertThrows(AssertionError.class, failing::await);
    }

    @Test
    void ownHandlerTakesTheFailure() {
      EventLoop.current().setExceptionHandler(SEEN::add);
      EventLoop.current().callSoon(() -> assertEquals("kettle", "mug"));
      sleep(ofMillis(1));
    }

    @Test
    void aborted() {
      Assumptions.abort();
    }

    @Test
    void throwsChecked() throws IOException {
      throw new IOException("own");
    }

    @Test
    @Timeout(value = 500, unit = MILLISECONDS, threadMode = SAME_THREAD)
    void timesOutOnTheSameThread() throws Exception {
      waitForEver();
    }

    @Test
    @Timeout(value = 500, unit = MILLISECONDS, threadMode = SEPARATE_THREAD)
    void timesOutOnASeparateThread() throws Exception {
      waitForEver();
    }

    private static void waitForEver() throws Exception {
      createTask("the stuck child", () -> await(Mono.never())).await();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "childFails",
        "childFailsWhileTheTestPolls",
        "childFailsAndTheTestTimesOutByItself",
        "callbackFailsWhileTheTestIsStuck",
        "unownedTaskFails",
        "childFailsAndTheTestIsAborted"
      })
  void aFailureBesideTheMethodFailsTheTest(String method) {
    TestExecutionResult result = resultOf(method);
    assertEquals(TestExecutionResult.Status.FAILED, result.getStatus());
    assertThat(result.getThrowable().orElseThrow()).hasMessage("expected: <kettle> but was: <mug>");
    Pairs.assertNothingIsLeft();
  }

  @Test
  void aFailureThatEndsAStuckTestSaysWhy() {
    assertThat(resultOf("childFailsWhileTheTestIsStuck").getThrowable().orElseThrow())
        .hasMessage("expected: <kettle> but was: <mug>")
        .hasStackTraceContaining("waited for two seconds while nobody read this failure");
    Pairs.assertNothingIsLeft();
  }

  @Test
  @CoroutineTest(virtualTime = true)
  void aFailureIsNotOverdueWhileTheTestIsBusy() {
    Supplier<List<Throwable>> unread = Kernel.unreadFailures();
    Task<Void> failing = createTask(() -> assertEquals("kettle", "mug"));
    sleep(ofMillis(1));

    assertThat(unread.get()).hasSize(1);
    assertThat(unread.get()).as("a second look within the same step").isEmpty();
    assertThrows(AssertionError.class, failing::await);
  }

  @Test
  @CoroutineTest(virtualTime = true)
  void aFailureIsNotOverdueWhileGatherSettledWaitsForTheRest() throws Exception {
    var outcomes = gatherSettled(
        createTask(() -> assertEquals("kettle", "mug")), createTask(() -> sleep(ofMillis(2))));
    sleep(ofMillis(1));

    assertThat(Kernel.unreadFailures().get()).isEmpty();
    assertThat(await(outcomes)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"failureIsReadLater", "ownHandlerTakesTheFailure"})
  void aFailureThatTheTestDealsWithDoesNot(String method) {
    assertEquals(TestExecutionResult.Status.SUCCESSFUL, resultOf(method).getStatus());
  }

  @Test
  void whatTheMethodThrowsReachesJUnitAsItIs() {
    assertThat(resultOf("aborted").getThrowable()).containsInstanceOf(TestAbortedException.class);
    assertThat(resultOf("throwsChecked").getThrowable()).containsInstanceOf(IOException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"timesOutOnTheSameThread", "timesOutOnASeparateThread"})
  void aTimeoutShowsTheTasksAndCancelsThem(String method) {
    assertThat(resultOf(method).getThrowable().orElseThrow())
        .isInstanceOf(TimeoutException.class)
        .hasStackTraceContaining("The tasks when the time ran out")
        .hasStackTraceContaining("\"the stuck child\"");
    while (!dumpTasks().startsWith("No live tasks")) {
      Thread.onSpinWait(); // JUnit does not wait for a separate thread.
    }
  }

  private static TestExecutionResult resultOf(String method) {
    return execute(selectMethod(Endings.class, method))
        .finished()
        .list()
        .get(0)
        .getRequiredPayload(TestExecutionResult.class);
  }

  private static Events execute(DiscoverySelector tests) {
    return EngineTestKit.engine("junit-jupiter").selectors(tests).execute().testEvents();
  }
}
