package dev.loopbridge.programs;

import dev.loopbridge.Async;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.programs.Canceller.Sort;
import dev.loopbridge.programs.TimedSource.Manner;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;

/** The ways to get items: from a publisher, or from a generator. */
final class Sources {
  static final List<Kind> KINDS = List.of(
      new Kind("await", 0, 8, Sources::await),
      new Kind(
          "toFuture",
          1,
          4,
          (frame, node) -> toFuture(frame, node, one(frame, node), node.child(0))),
      new Kind("iterate", 1, 3, Sources::iterate),
      new Kind("toThread", 0, 1, Sources::toThread),
      new Kind("stage", 0, 1, Sources::stage),
      new Kind("generateAndLeaveOpen", 2, 2, Sources::generateAndLeaveOpen),
      new Kind("generate", 2, 5, Sources::generate));

  private Sources() {}

  static Manner manner(Node node) {
    return node.choice(Manner.values());
  }

  static TimedSource single(Frame frame, Node node, Supplier<Integer> item) {
    return new TimedSource(frame, node, manner(node), manner(node) == Manner.FAILING ? 0 : 1, item);
  }

  private static TimedSource one(Frame frame, Node node) {
    return single(frame, node, () -> frame.item("the item of " + node.label()));
  }

  private static void await(Frame frame, Node node) throws Exception {
    frame.receive(frame.suspend(node, () -> frame.run().calls.await(one(frame, node))));
  }

  private static void toThread(Frame frame, Node node) throws Exception {
    frame.receive(frame.step(node, () -> Async.toThread(() -> outcome(frame, node))));
  }

  /** The stage cannot be cancelled, so its outcome may come too late. */
  private static void stage(Frame frame, Node node) throws Exception {
    CompletableFuture<Integer> stage = new CompletableFuture<>();
    EventLoop.current().callLater(node.time(), () -> {
      try {
        stage.complete(outcome(frame, node));
      } catch (Exception failure) {
        stage.completeExceptionally(failure);
      }
    });
    CompletionStage<Integer> minimal = stage.minimalCompletionStage();
    frame.receive(
        node.choice(4) == 1
            ? frame.await(frame.step(node, () -> Async.toFuture(minimal)))
            : frame.step(node, () -> Async.await(minimal)));
  }

  private static Integer outcome(Frame frame, Node node) throws Exception {
    if (node.choice(3) == 0) {
      Basics.fail(frame, node);
    }
    return frame.item("the value of " + node.label());
  }

  /** Subscribes, runs {@code meanwhile}, and in most variants awaits the future. */
  static void toFuture(Frame frame, Node node, Publisher<Integer> source, Node meanwhile)
      throws Exception {
    Run run = frame.run();
    Future<?> future = frame.step(node, () -> run.calls.toFuture().start(source));
    frame.run(meanwhile);
    if (node.choice(3) > 0) {
      frame.receive(frame.await(future));
    }
  }

  private static void iterate(Frame frame, Node node) throws Exception {
    Supplier<Integer> items = () -> frame.books().open("an item of " + node.label());
    read(frame, node, new TimedSource(frame, node, manner(node), 2, items), node.child(0));
  }

  static void read(Frame frame, Node node, Publisher<Integer> source, Node each) throws Exception {
    Run run = frame.run();
    try (AsyncIterator<Integer> items =
        frame.step(node, () -> run.calls.iterate(source, run::discard))) {
      read(frame, node, items, each);
    }
  }

  /** Reads to the end or leaves after one item, and may first lose a read to a timeout or race. */
  static void read(Frame frame, Node node, AsyncIterator<Integer> items, Node each)
      throws Exception {

    if (node.choice(3) == 0) {
      Blocks.inTime(frame, node, (inner, same) -> inner.step(node, items::hasNext));
    }
    if (node.choice(6) == 2) {
      raceOneRead(frame, node, items);
    }
    while (items.hasNext()) {
      frame.receive(items.next());
      frame.run(each);
      if (node.choice(3) == 1) {
        return;
      }
    }
  }

  private static void raceOneRead(Frame frame, Node node, AsyncIterator<Integer> items)
      throws Exception {
    AtomicBoolean lost = new AtomicBoolean();
    Coroutine.OfVoid read = () -> {
      if (items.hasNext()) {
        frame.receive(items.next());
        if (lost.get()) {
          frame.books().breach("a loser took an item: " + node.label());
        }
      }
    };
    Coroutine.OfVoid rival = () -> {
      Async.sleep(node.time());
      lost.set(true);
    };
    Async.race(read.asCoroutine(), rival.asCoroutine());
  }

  /** The generator is closed only as its task ends. */
  private static void generateAndLeaveOpen(Frame frame, Node node) throws Exception {
    Frame own = frame.inNewTask().in(Sort.OWNER);
    own.canceller().allow();
    read(frame, node, Async.generate(out -> Builders.emitTwo(own, node, out)), node.child(1));
  }

  private static void generate(Frame frame, Node node) throws Exception {
    Frame own = frame.inNewTask().in(Sort.OWNER);
    AsyncIterator<Integer> items = Async.generate(out -> Builders.emitTwo(own, node, out));
    AutoCloseable closing = () -> {
      own.canceller().allow();
      items.close();
    };
    try (closing) {
      read(frame, node, items, node.child(1));
    }
  }
}
