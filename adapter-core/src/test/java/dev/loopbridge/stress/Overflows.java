package dev.loopbridge.stress;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.sleep;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Async;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.internal.scheduler.Log;
import dev.loopbridge.internal.scheduler.Scheduler;
import dev.loopbridge.internal.streams.SourceSubscriber;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * A program that makes each kind of suspension with the stack nearly full, and fails unless the loop
 * carries on. It fills the stack, and on the way back tries the suspension in every frame, so that
 * the overflow strikes at each point within it in turn.
 */
final class Overflows {

  // After this many frames in a row with room enough, the rest have it too.
  private static final int CLEAR_FRAMES = 12;

  private final Coroutine.OfVoid suspension;
  private int overflows;
  private int clear;

  private Overflows(Coroutine.OfVoid suspension) {
    this.suspension = suspension;
  }

  /** Runs the program for {@code bridge}, or for the core if that is null. */
  static void fork(Bridge bridge) throws Exception {
    // Interpreted, since where compiled code overflows changes from run to run.
    List<String> options = List.of("-Xint", "-Xss256k", "-XX:MaxJavaStackTraceDepth=96");
    String subject = bridge == null ? "core" : bridge.getClass().getName();
    assertThat(Fork.run(options, Overflows.class, subject)).contains("survived");
  }

  /** Takes "core" or a bridge's description. */
  public static void main(String[] arguments) throws Exception {

    // As in any service. Logging that is first set up on a full stack is lost for good.
    Log.afterCancel(new IllegalStateException("rehearsal"));
    Map<String, Coroutine.OfVoid> kinds = arguments[0].equals("core")
        ? Suspensions.ofCore()
        : Suspensions.of(Fork.bridge(arguments[0]));

    List<String> failed = new ArrayList<>();
    kinds.forEach((name, suspension) -> {
      try {
        System.out.println(name + " survived " + survive(suspension) + " overflows");
      } catch (Exception | AssertionError failure) {
        failed.add(name);
        System.out.println(name + " FAILED");
        failure.printStackTrace(System.out);
      }
    });
    assertEquals(List.of(), failed);
  }

  private static int survive(Coroutine.OfVoid suspension) throws Exception {
    EventLoop loop = EventLoop.create();
    Journal<Throwable> reported = new Journal<>();
    loop.setExceptionHandler(reported::add);
    Overflows victim = new Overflows(suspension);
    Task<Void> task = loop.createTask(() -> {
      // With a fellow task always ready, every suspension hands the baton over.
      AtomicBoolean over = new AtomicBoolean();
      Task<Void> fellow = createTask(() -> {
        while (!over.get()) {
          sleep(Duration.ZERO);
        }
      });
      suspension.await(); // Loads its classes while there is room.
      victim.descend();
      over.set(true);
      fellow.await();
      suspension.await(); // Now with no one else to run, so that the loop goes idle.
      victim.clear = 0;
      victim.descend();
    });
    FutureTask<Void> wholeLife = new FutureTask<>(() -> {
      try (loop) {
        return loop.runUntilComplete(task);
      }
    });
    Steps.startThread(wholeLife);
    try {
      wholeLife.get(Steps.PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException wedged) {
      reported.entries().forEach(wedged::addSuppressed);
      throw new AssertionError("The loop is wedged:\n" + Async.dumpTasks(), wedged);
    }
    for (Throwable error : reported.entries()) {
      if (!isOverflowInCallOfSource(error)) {
        throw new AssertionError("The overflow struck other work", error);
      }
    }
    assertTrue(victim.overflows > 0, "The suspension never overflowed");
    return victim.overflows;
  }

  /** The victim's source can overflow as it is cancelled, or after its end. That is reported. */
  private static boolean isOverflowInCallOfSource(Throwable error) {
    List<String> classes =
        Stream.of(error.getStackTrace()).map(StackTraceElement::getClassName).toList();
    return error instanceof StackOverflowError
        && classes.contains(SourceSubscriber.class.getName())
        && !classes.contains(Scheduler.class.getName());
  }

  @SuppressWarnings("InfiniteRecursion")
  private void descend() throws Exception {
    try {
      descend();
    } catch (StackOverflowError full) {
      // This is the deepest frame so far.
    }
    if (clear < CLEAR_FRAMES) {
      try {
        suspension.await();
        clear++;
      } catch (StackOverflowError inSuspension) {
        overflows++;
        clear = 0;
      }
    }
  }
}
