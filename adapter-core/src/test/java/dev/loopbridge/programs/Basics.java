package dev.loopbridge.programs;

import dev.loopbridge.Async;
import dev.loopbridge.CancelledError;
import java.util.List;
import java.util.concurrent.Executors;

/** Plain Java: sequence, throw, catch and finally; and the steps that have no children. */
final class Basics {
  static final Kind NOTHING = new Kind("nothing", 0, 1, (frame, node) -> {});
  private static final Kind SLEEP = new Kind("sleep", 0, 14, Basics::sleep);

  static final List<Kind> KINDS = List.of(
      NOTHING,
      SLEEP,
      new Kind("sleepUncancellably", 0, 3, Basics::sleepUncancellably),
      new Kind("fail", 0, 3, Basics::fail),
      new Kind("sleepAndFail", 0, 4, Basics::sleepAndFail),
      new Kind("dispose", 0, 1, Basics::dispose),
      new Kind("sequence", 2, 6, Basics::sequence),
      new Kind("tryFinally", 2, 10, Basics::tryFinally),
      new Kind("catchFailure", 2, 3, Basics::catchFailure),
      new Kind("swallowCancel", 2, 4, Basics::swallowCancel),
      new Kind("retryWhatever", 1, 2, Basics::retryWhatever));

  private Basics() {}

  static void sleep(Frame frame, Node node) throws Exception {
    frame.suspend(node, () -> {
      Async.sleep(node.time());
      return null;
    });
  }

  private static void sleepUncancellably(Frame frame, Node node) throws Exception {
    Blocks.uncancellable(frame, new Node(SLEEP, node.time(), 0, List.of()));
  }

  static void fail(Frame frame, Node node) throws Exception {
    throw frame.books().failure(node);
  }

  private static void sleepAndFail(Frame frame, Node node) throws Exception {
    sleep(frame, node);
    fail(frame, node);
  }

  /** Disposes of the program's subscription: in this task's turn, or while the loop goes on. */
  private static void dispose(Frame frame, Node node) throws Exception {
    if (node.choice(2) == 0) {
      frame.run().dispose();
    } else {
      frame.step(node, () -> Async.toThread(Executors.callable(frame.run()::dispose)));
    }
  }

  private static void sequence(Frame frame, Node node) throws Exception {
    frame.run(node.child(0));
    frame.run(node.child(1));
  }

  /** A {@code finally} block, which also notes the exception that its own replaces. */
  private static void tryFinally(Frame frame, Node node) throws Exception {
    try {
      frame.run(node.child(0));
    } catch (Throwable first) {
      try {
        cleanUp(frame, node);
      } catch (Throwable second) {
        frame.books().closeFailures(first, "replaced in a finally");
        throw second;
      }
      throw first;
    }
    cleanUp(frame, node);
  }

  private static void cleanUp(Frame frame, Node node) throws Exception {
    if (node.choice(3) == 0) {
      Blocks.uncancellable(frame, node.child(1));
    } else {
      frame.run(node.child(1));
    }
  }

  private static void catchFailure(Frame frame, Node node) throws Exception {
    try {
      frame.run(node.child(0));
    } catch (Exception failure) {
      frame.books().closeFailures(failure, "caught");
    }
    frame.run(node.child(1));
  }

  private static void swallowCancel(Frame frame, Node node) throws Exception {
    try {
      frame.run(node.child(0));
    } catch (CancelledError cancel) {
      frame.books().closeFailures(cancel, "swallowed");
    }
    frame.run(node.child(1));
  }

  private static void retryWhatever(Frame frame, Node node) {
    for (int attempt = 0; attempt < 3; attempt++) {
      try {
        frame.run(node.child(0));
        return;
      } catch (Exception | CancelledError thrown) {
        frame.books().closeFailures(thrown, "retried");
      }
    }
  }
}
