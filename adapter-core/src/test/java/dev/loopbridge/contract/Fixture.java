package dev.loopbridge.contract;

import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.turns;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.Async;
import dev.loopbridge.EventLoop;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.internal.task.WorkView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** Fails any test that leaves a live task behind, or a reported error that it did not expect. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class Fixture {
  /** What a body returns when the value does not matter. */
  protected static final Integer RESULT = 42;

  private static final Logger LIBRARY_LOG = Logger.getLogger("dev.loopbridge");

  // All of these are new for each test.
  protected Journal<String> trace;
  protected IOException failure;
  protected IOException otherFailure;
  /** The errors that reached a default handler or the top of a thread. */
  protected Journal<Throwable> reported;
  /** Those among them that went to {@code System.Logger}. */
  protected Journal<Throwable> logged;

  /** The errors that were only logged at DEBUG. */
  protected Journal<Throwable> debugged;

  private Journal<Throwable> expected;

  private List<AutoCloseable> toUndo;
  /** What earlier tests left stuck. That has failed them, and should not fail the rest. */
  private Set<FutureState<?>> inherited;

  @BeforeEach
  protected final void watch() {
    trace = new Journal<>();
    failure = new IOException("failure");
    otherFailure = new IOException("other failure");
    reported = new Journal<>();
    logged = new Journal<>();
    debugged = new Journal<>();
    expected = new Journal<>();

    toUndo = new ArrayList<>();
    inherited = liveWork();

    Thread.UncaughtExceptionHandler previous = Thread.getDefaultUncaughtExceptionHandler();
    Thread.setDefaultUncaughtExceptionHandler((thread, error) -> reported.add(error));
    afterTest(() -> Thread.setDefaultUncaughtExceptionHandler(previous));

    Handler handler = new ErrorCollector();
    LIBRARY_LOG.addHandler(handler);
    LIBRARY_LOG.setUseParentHandlers(false);
    LIBRARY_LOG.setLevel(Level.FINE);
    afterTest(() -> LIBRARY_LOG.setLevel(null));
    afterTest(() -> LIBRARY_LOG.removeHandler(handler));
    afterTest(() -> LIBRARY_LOG.setUseParentHandlers(true));
  }

  @AfterEach
  protected final void nothingIsLeftBehind() throws Exception {
    try {
      blockUntilNoTaskIsLive();
      List<Throwable> unexpected = reported.entries();
      expected.entries().forEach(unexpected::remove);
      if (!unexpected.isEmpty()) {
        throw new AssertionError("Unexpected reports: " + unexpected, unexpected.get(0));
      }
    } finally {
      for (int i = toUndo.size() - 1; i >= 0; i--) {
        toUndo.get(i).close();
      }
    }
  }

  /** Closes {@code resource} once the test has been judged. Call it on the test's thread. */
  protected final <R extends AutoCloseable> R closeAfterTest(R resource) {
    toUndo.add(resource);
    return resource;
  }

  protected final void afterTest(Runnable action) {
    toUndo.add(action::run);
  }

  /** Blocks until {@code error} is reported. A second report of it fails the test. */
  protected final void assertReportedOnce(Throwable error) {
    expected.add(error);
    reported.blockUntil(error);
  }

  protected final void blockUntilNoTaskIsLive() {
    eventually(() -> !hasLiveTasks(), () -> "Tasks are still live:\n" + Async.dumpTasks());
  }

  /** Returns whether any work that this test started is yet to end. */
  final boolean hasLiveTasks() {
    return !inherited.containsAll(liveWork());
  }

  /** Asserts the whole trace, once no task is left that could add to it. */
  protected final void assertFinalTrace(String... events) {
    trace.blockUntil(List.of(events).toString(), all -> all.size() >= events.length);
    blockUntilNoTaskIsLive();
    assertEquals(List.of(events), trace.entries());
  }

  /** Adds {@code event} to the trace when the calling task next gives up its turn. */
  protected final void traceOnceSuspended(String event) {
    EventLoop.current().callSoon(() -> trace.add(event));
  }

  /** A body that adds {@code event} to the trace once the other tasks have had their turns. */
  protected final Integer traceLater(String event) {
    turns();
    trace.add(event);
    return RESULT;
  }

  /** A body that returns at once, and has "returned" added to the trace some turns later. */
  protected final Integer returnAndTraceAfterwards() {
    EventLoop.current().createTask(() -> traceLater("returned"));
    return RESULT;
  }

  /** A body that waits for a cancel, and has a slow clean-up that a second cancel would cut off. */
  protected final Integer hangThenTrace(String event) throws Exception {
    try {
      return hang();
    } finally {
      traceLater(event);
    }
  }

  private static Set<FutureState<?>> liveWork() {
    Set<FutureState<?>> live = new HashSet<>();
    for (Loop loop : Loop.LIVE.snapshot()) {
      for (WorkView view : WorkView.of(loop)) {
        if (view instanceof WorkView.Live running && !running.work().isDone()) {
          live.add(running.work());
        }
      }
    }
    return live;
  }

  private final class ErrorCollector extends Handler {
    @Override
    public void publish(LogRecord entry) {
      if (entry.getLevel().equals(Level.SEVERE)) {
        logged.add(entry.getThrown());
        reported.add(entry.getThrown());
      } else if (entry.getLevel().equals(Level.FINE)) {
        debugged.add(entry.getThrown());
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
