package dev.loopbridge.programs;

import dev.loopbridge.Async;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.Future;
import dev.loopbridge.programs.Canceller.Sort;
import java.util.ArrayList;
import java.util.List;

/** Constructs that start tasks. */
final class Forks {
  static final List<Kind> KINDS = List.of(
      new Kind(
          "race", 2, 6, (frame, node) -> frame.receive(Async.race(operands(frame, node, true)))),
      new Kind("zip", 2, 5, Forks::zip),
      new Kind("gather", 2, 4, Forks::gather),
      new Kind("createTaskAndAwait", 2, 4, Forks::createTaskAndAwait),
      new Kind("createTaskAndCancel", 2, 2, Forks::createTaskAndCancel),
      new Kind("createTask", 2, 4, Forks::createTask),
      new Kind("createDaemonTask", 2, 3, Forks::createDaemonTask),
      new Kind("shield", 1, 3, Forks::shield));

  private Forks() {}

  /** Returns the children as operands, each of which cancels the others if its end decides. */
  private static List<Coroutine<Integer>> operands(Frame frame, Node node, boolean valueDecides) {
    List<Canceller> running = new ArrayList<>();
    List<Coroutine<Integer>> operands = new ArrayList<>();
    for (Node child : node.children()) {
      Frame own = frame.inNewTask().in(Sort.OWNER);
      running.add(own.canceller());
      operands.add(() -> {
        boolean decides = true;
        try {
          Integer value = own.produce(child);
          decides = valueDecides;
          return value;
        } finally {
          running.remove(own.canceller());
          for (Canceller other : decides ? running : List.<Canceller>of()) {
            other.allow();
            other.expectFrom(frame.run().now());
          }
        }
      });
    }
    return operands;
  }

  private static void zip(Frame frame, Node node) throws Exception {
    List<Coroutine<Integer>> both = operands(frame, node, false);
    Async.zip(both.get(0), both.get(1), (a, b) -> List.of(a, b)).forEach(frame::receive);
  }

  static Coroutine<Void> body(Frame own, Node node) {
    return () -> {
      own.run(node);
      return null;
    };
  }

  static void await(Frame frame, Future<?> future) throws Exception {
    try {
      frame.await(future);
    } finally {
      frame.notePassedOn();
    }
  }

  private static void gather(Frame frame, Node node) throws Exception {
    List<Coroutine<Void>> bodies =
        node.children().stream().map(child -> body(frame.inNewTask(), child)).toList();
    await(frame, Async.gather(bodies));
  }

  static Future<Void> start(Frame own, Node node) {
    return Async.createTask(body(own, node));
  }

  private static void createTaskAndAwait(Frame frame, Node node) throws Exception {
    Future<Void> task = start(frame.inNewTask(), node.child(0));
    frame.run(node.child(1));
    await(frame, task);
  }

  private static void createTaskAndCancel(Frame frame, Node node) throws Exception {
    Frame own = frame.inNewTask().in(Sort.PLAIN);
    Future<Void> task = start(own, node.child(0));
    frame.run(node.child(1));
    own.canceller().allow();
    task.cancel();
  }

  private static void createTask(Frame frame, Node node) throws Exception {
    start(frame.inAbandonableTask(), node.child(0));
    frame.run(node.child(1));
  }

  private static void createDaemonTask(Frame frame, Node node) throws Exception {
    Frame own = frame.inNewTask().in(Sort.OWNER);
    own.canceller().allow();
    Async.createDaemonTask(() -> {
      try {
        own.run(node.child(0));
      } catch (Exception failure) {
        if (frame.scope() != null) {
          frame.scope().allow();
        }
        throw failure;
      }
    });
    frame.run(node.child(1));
  }

  /** Nothing is shielded from the close of its loop, nor from any owner once that has begun. */
  private static void shield(Frame frame, Node node) throws Exception {
    Run run = frame.run();
    Frame own = frame.inNewTask().unowned().behind(() -> !run.isClosing()).in(Sort.OWNER);
    run.allowOnClose(own.canceller());
    try {
      Async.shield(body(own, node.child(0))).await();
    } catch (CancelledError cancel) {
      if (!run.isClosing()) {
        throw cancel;
      }
      // This may be the cancel of the work, which has left any uncancellable block around it.
      frame.noteCancel();
      Basics.fail(frame, node);
    }
  }
}
