package dev.loopbridge.programs;

import dev.loopbridge.Async;
import dev.loopbridge.AsyncConsumer;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.programs.Canceller.Sort;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/** Blocks that run in the caller's task: timeouts, groups and {@code uncancellable}. */
final class Blocks {
  static final List<Kind> KINDS = List.of(
      new Kind("withTimeout", 1, 10, Blocks::withTimeout),
      new Kind("uncancellable", 1, 4, (frame, node) -> uncancellable(frame, node.child(0))),
      new Kind("taskGroup", 3, 6, Blocks::taskGroup),
      new Kind("mapConcurrent", 3, 3, Blocks::mapConcurrent));

  private Blocks() {}

  private static void withTimeout(Frame frame, Node node) throws Exception {
    if (!inTime(frame, node, (inner, same) -> inner.run(node.child(0))) && node.choice(4) == 0) {
      Basics.fail(frame, node);
    }
  }

  /** Runs {@code action} with the node's time as its limit, and returns whether that was enough. */
  static boolean inTime(Frame frame, Node node, Kind.Action action) throws Exception {
    return inTime(frame, node, action, body -> Async.withTimeout(node.time(), body));
  }

  /** As above, with {@code timeout} to impose that limit. */
  static boolean inTime(
      Frame frame, Node node, Kind.Action action, AsyncConsumer<Coroutine.OfVoid> timeout)
      throws Exception {
    Frame inner = frame.in(Sort.PLAIN);
    long deadline = frame.run().now() + node.time().toNanos();
    inner.canceller().allowFrom(deadline);
    inner.canceller().expectFrom(deadline);
    try {
      timeout.accept(() -> {
        try {
          action.run(inner, node);
        } finally {
          if (frame.run().now() <= deadline) {
            inner.canceller().expectFrom(Canceller.NEVER);
          }
        }
      });
      return true;
    } catch (TimeoutException timedOut) {
      inner.canceller().expectFrom(deadline); // It ended at the deadline, but after the timer.
      frame.books().closeFailures(timedOut, "timed out");
      return false;
    }
  }

  static void uncancellable(Frame frame, Node body) throws Exception {
    AtomicBoolean inside = new AtomicBoolean(true);
    Async.uncancellable(() -> {
      try {
        frame.behind(inside::get).run(body);
      } catch (CancelledError cancel) {
        frame.books().breach("an uncancellable block was cut: " + body.label());
        throw cancel;
      } finally {
        inside.set(false);
      }
    });
  }

  private static void taskGroup(Frame frame, Node node) throws Exception {
    Frame inner = frame.in(Sort.PLAIN);
    Frame ofChildren = inner.in(Sort.SIBLING);
    try {
      frame.receive(Async.taskGroup(group -> {
        for (Node child : node.children().subList(1, 3)) {
          Frame task = ofChildren.inNewTask();
          group.createTask(() -> member(inner, task, child));
        }
        member(inner, inner, node.child(0));
        return inner.item("the value of a task group");
      }));
    } catch (Exception failure) {
      frame.noteRenewed();
      throw failure;
    }
  }

  static void member(Frame group, Frame own, Node node) throws Exception {
    try {
      own.run(node);
    } catch (Throwable thrown) {
      group.canceller().allow();
      throw thrown;
    }
  }

  private static void mapConcurrent(Frame frame, Node node) throws Exception {
    Frame inner = frame.in(Sort.PLAIN).in(Sort.SIBLING).inNewTask();
    try {
      Async.mapConcurrent(node.children(), 1 + node.choice(3), child -> {
            try {
              return inner.inNewTask().produce(child);
            } catch (Throwable thrown) {
              inner.canceller().allow();
              throw thrown;
            }
          })
          .forEach(frame::receive);
    } catch (Exception failure) {
      frame.noteRenewed();
      throw failure;
    }
  }
}
