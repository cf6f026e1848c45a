package dev.loopbridge.programs;

import static java.time.Duration.ofMillis;

import dev.loopbridge.Async;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Coroutine;
import dev.loopbridge.programs.Canceller.Sort;
import dev.loopbridge.sync.AsyncBarrier;
import dev.loopbridge.sync.AsyncQueue;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The constructs of long-running programs: concurrent iterators, batches, deadlines, barriers. */
final class LongRunning {
  static final List<Kind> KINDS = List.of(
      new Kind("forEachConcurrent", 2, 2, LongRunning::forEachOfAQueue),
      new Kind("mapIterator", 3, 4, LongRunning::mapIterator),
      new Kind("nextBatch", 1, 3, LongRunning::nextBatch),
      new Kind("withTimeoutOrEmpty", 1, 2, LongRunning::withTimeoutOrEmpty),
      new Kind("withDeadline", 1, 2, LongRunning::withDeadline),
      new Kind("groupCancel", 3, 3, LongRunning::groupCancel),
      new Kind("barrier", 2, 1, LongRunning::barrier));

  private LongRunning() {}

  /** Each item of the queue must reach a call, or else still be there afterwards. */
  private static void forEachOfAQueue(Frame frame, Node node) throws Exception {
    Frame inner = frame.in(Sort.PLAIN).in(Sort.SIBLING).inNewTask();
    AsyncQueue<Integer> queue = new AsyncQueue<>();
    try (queue) {
      for (int i = 0; i < 3; i++) {
        queue.offer(frame.books().open("an item of " + node.label()));
      }
    }
    AtomicInteger calls = new AtomicInteger();
    try {
      Async.forEachConcurrent(queue, 1 + node.choice(3), item -> {
        frame.receive(item);
        frame.receive(call(inner, node.child(calls.getAndIncrement() % 2)));
      });
    } catch (Exception failure) {
      frame.noteRenewed();
      throw failure;
    } finally {
      for (Integer left = queue.poll(); left != null; left = queue.poll()) {
        frame.books().close(left, "left in its queue");
      }
    }
  }

  private static Integer call(Frame calls, Node node) throws Exception {
    try {
      return calls.inNewTask().produce(node);
    } catch (Throwable thrown) {
      calls.canceller().allow();
      throw thrown;
    }
  }

  /** In some variants the iterator is closed only as its task ends. */
  private static void mapIterator(Frame frame, Node node) throws Exception {
    Frame closed = frame.inNewTask().in(Sort.OWNER);
    Frame inner = closed.in(Sort.SIBLING);
    List<Node> inputs = List.of(node.child(0), node.child(1), node.child(0));
    int bound = node.variant() < 6 ? 2 : 3;
    AsyncIterator<Integer> results = node.choice(2) == 0
        ? Async.mapOrdered(inputs, bound, child -> call(inner, child))
        : Async.mapUnordered(inputs, bound, child -> call(inner, child));
    AutoCloseable closing = () -> {
      closed.canceller().allow();
      if (node.choice(4) < 3) {
        results.close();
      }
    };
    try (closing) {
      Sources.read(frame, node, results, node.child(2));
    }
  }

  private static void nextBatch(Frame frame, Node node) throws Exception {
    Run run = frame.run();
    Supplier<Integer> items = () -> frame.books().open("an item of " + node.label());
    TimedSource source = new TimedSource(frame, node, Sources.manner(node), 3, items);
    try (AsyncIterator<Integer> batches =
        frame.step(node, () -> run.calls.iterate(source, run::discard))) {
      Coroutine.OfVoid read = () ->
          batches.nextBatch(2 + node.choice(2), ofMillis(node.choice(3))).forEach(frame::receive);
      Blocks.inTime(frame, node, (inner, same) -> inner.step(node, read.asCoroutine()));
      while (batches.hasNext()) {
        read.await();
        frame.run(node.child(0));
      }
    }
  }

  private static void withTimeoutOrEmpty(Frame frame, Node node) throws Exception {
    Blocks.inTime(frame, node, (inner, same) -> inner.run(node.child(0)), body -> {
      Optional<String> result = Async.withTimeoutOrEmpty(node.time(), () -> {
        body.await();
        return "done";
      });
      if (result.isEmpty()) {
        throw new TimeoutException();
      }
    });
  }

  private static void withDeadline(Frame frame, Node node) throws Exception {
    Blocks.inTime(
        frame,
        node,
        (inner, same) -> inner.run(node.child(0)),
        body -> Async.runWithDeadline(ofMillis(node.choice(3)), deadline -> {
          deadline.reschedule(node.time());
          body.await();
        }));
  }

  /** A group with a child and a daemon, which in half the variants its body cancels at its end. */
  private static void groupCancel(Frame frame, Node node) throws Exception {
    Frame inner = frame.in(Sort.PLAIN);
    Frame child = inner.in(Sort.SIBLING).inNewTask();
    Frame daemon = inner.in(Sort.SIBLING).inNewTask();
    try {
      frame.receive(Async.taskGroup(group -> {
        group.createTask(() -> Blocks.member(inner, child, node.child(1)));
        group.createDaemonTask(() -> Blocks.member(inner, daemon, node.child(2)));
        Blocks.member(inner, inner, node.child(0));
        daemon.canceller().allow();
        if (node.choice(2) == 0) {
          child.canceller().allow();
          group.cancel();
        }
        return inner.item("the value of a task group");
      }));
    } catch (Exception failure) {
      frame.noteRenewed();
      throw failure;
    }
  }

  /** Two parties meet after their work, unless one gives up first. */
  private static void barrier(Frame frame, Node node) throws Exception {
    Frame inner = frame.in(Sort.PLAIN).in(Sort.SIBLING).inNewTask();
    AsyncBarrier barrier = new AsyncBarrier(2);
    Set<Integer> numbers = new HashSet<>();
    try {
      Async.forEachConcurrent(node.children(), 2, child -> {
        frame.receive(call(inner, child));
        Optional<Integer> number = Async.withTimeoutOrEmpty(node.time(), barrier::await);
        if (number.isPresent() && !numbers.add(number.get())) {
          frame.books().breach("two parties got one number: " + node.label());
        }
      });
    } catch (Exception failure) {
      frame.noteRenewed();
      throw failure;
    }
  }
}
