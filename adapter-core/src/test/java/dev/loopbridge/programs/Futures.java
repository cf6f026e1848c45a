package dev.loopbridge.programs;

import dev.loopbridge.Async;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Future;
import dev.loopbridge.Outcome;
import dev.loopbridge.ReturnWhen;
import dev.loopbridge.programs.Canceller.Sort;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** Combinators over tasks that are already running, and whose failures anyone may read. */
final class Futures {
  static final List<Kind> KINDS = List.of(
      new Kind("raceTasks", 2, 2, (frame, node) -> Async.race(cancellable(frame, node))),
      new Kind("zipTasks", 2, 1, Futures::zip),
      new Kind(
          "gatherTasks",
          2,
          1,
          (frame, node) -> Forks.await(frame, Async.gather(start(frame, node)))),
      new Kind("waitForTask", 1, 2, Futures::waitFor),
      new Kind("gatherSettled", 2, 1, Futures::gatherSettled),
      new Kind("waitUntil", 2, 1, Futures::waitUntil),
      new Kind("asCompleted", 2, 1, Futures::asCompleted));

  private Futures() {}

  private static List<Future<Void>> start(Frame frame, Node node) {
    return node.children().stream()
        .map(child -> Forks.start(frame.inNewTask(), child))
        .toList();
  }

  private static List<Future<Void>> cancellable(Frame frame, Node node) {
    Frame inner = frame.in(Sort.OWNER);
    inner.canceller().allow();
    return start(inner, node);
  }

  private static void zip(Frame frame, Node node) throws Exception {
    List<Future<Void>> both = cancellable(frame, node);
    Async.zip(both.get(0), both.get(1), (a, b) -> null);
  }

  private static void waitFor(Frame frame, Node node) throws Exception {
    Frame own = frame.inNewTask().in(Sort.PLAIN);
    own.canceller().allowFrom(frame.run().now() + node.time().toNanos());
    try {
      Async.waitFor(Forks.start(own, node.child(0)), node.time());
    } catch (TimeoutException timeout) {
      frame.books().closeFailures(timeout, "timed out");
    } finally {
      frame.notePassedOn();
    }
  }

  private static void gatherSettled(Frame frame, Node node) throws Exception {
    Future<List<Outcome<Void>>> settled = Async.gatherSettled(start(frame, node));
    Forks.await(frame, settled);
    for (Outcome<Void> outcome : settled.result()) {
      if (outcome instanceof Outcome.Failure<Void> failure) {
        frame.books().closeFailures(failure.error(), "listed");
      }
    }
  }

  private static void waitUntil(Frame frame, Node node) throws Exception {
    List<Future<Void>> tasks = start(frame, node);
    ReturnWhen condition = node.choice(ReturnWhen.values());
    for (Future<Void> done :
        frame.step(node, () -> Async.waitUntil(condition, tasks, node.time())).done()) {
      done.result();
    }
  }

  private static void asCompleted(Frame frame, Node node) throws Exception {
    try (AsyncIterator<Future<Void>> done = Async.asCompleted(start(frame, node))) {
      while (done.hasNext()) {
        done.next().await();
      }
    }
  }
}
