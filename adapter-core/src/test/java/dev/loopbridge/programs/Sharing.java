package dev.loopbridge.programs;

import dev.loopbridge.Async;
import dev.loopbridge.Coroutine;
import dev.loopbridge.programs.Canceller.Sort;
import dev.loopbridge.sync.AsyncLock;
import dev.loopbridge.sync.AsyncQueue;
import dev.loopbridge.sync.AsyncSemaphore;
import dev.loopbridge.sync.Permit;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The lock, the semaphore and the queues that all tasks of one run share, and their constructs. */
final class Sharing {
  static final List<Kind> KINDS = List.of(
      new Kind("acquire", 1, 5, Sharing::acquire),
      new Kind("raceAcquire", 1, 2, Sharing::raceAcquire),
      new Kind("put", 0, 3, Sharing::put),
      new Kind("take", 0, 2, Sharing::take),
      new Kind("poll", 0, 1, Sharing::poll),
      new Kind("select", 0, 2, Sharing::select));

  private static final int PERMITS = 2;

  private final AsyncLock lock = new AsyncLock();
  private final AsyncSemaphore semaphore = new AsyncSemaphore(PERMITS);
  private final List<AtomicInteger> holders = List.of(new AtomicInteger(), new AtomicInteger());
  private final List<AsyncQueue<Integer>> queues =
      List.of(new AsyncQueue<>(1), new AsyncQueue<>(0, Comparator.<Integer>reverseOrder()));

  private Permit permit(Node node) {
    return node.choice(2) == 0 ? lock.acquire() : semaphore.acquire();
  }

  private static void acquire(Frame frame, Node node) throws Exception {
    if (frame.holdsPermit()) {
      frame.run(node.child(0));
      return;
    }
    Sharing shared = frame.run().shared;
    AtomicInteger holders = shared.holders.get(node.choice(2));
    try (Permit permit = frame.step(node, () -> shared.permit(node))) {
      try {
        if (holders.incrementAndGet() > (node.choice(2) == 0 ? 1 : PERMITS)) {
          frame.books().breach("too many holders: " + node.label());
        }
        frame.holdingPermit().run(node.child(0));
      } finally {
        holders.decrementAndGet();
      }
    }
  }

  /** The library must close a permit that the race does not return. */
  private static void raceAcquire(Frame frame, Node node) throws Exception {
    if (frame.holdsPermit()) {
      frame.run(node.child(0));
      return;
    }
    Frame rival = frame.holdingPermit().inNewTask().in(Sort.OWNER);
    rival.canceller().allow();
    Coroutine<Object> acquire = () -> frame.run().shared.permit(node);
    Coroutine<Object> other = () -> rival.produce(node.child(0));
    Object won = Async.race(node.choice(4) < 2 ? List.of(acquire, other) : List.of(other, acquire));
    if (won instanceof Permit permit) {
      permit.close();
    }
    frame.receive(won);
  }

  private static AsyncQueue<Integer> queue(Frame frame, Node node) {
    return frame.run().shared.queues.get(node.choice(2));
  }

  private static void put(Frame frame, Node node) throws Exception {
    Blocks.inTime(frame, node, (inner, same) -> {
      Integer item = frame.books().open("the item of " + node.label());
      try {
        inner.step(node, () -> {
          queue(frame, node).put(item);
          return null;
        });
      } catch (Throwable refused) {
        frame.books().close(item, "refused");
        throw refused;
      }
    });
  }

  private static void poll(Frame frame, Node node) throws Exception {
    frame.receive(frame.step(node, () -> queue(frame, node).poll(node.time())));
  }

  private static void take(Frame frame, Node node) throws Exception {
    Blocks.inTime(
        frame, node, (inner, same) -> frame.receive(inner.step(node, queue(frame, node)::take)));
  }

  private static void select(Frame frame, Node node) throws Exception {
    List<AsyncQueue<Integer>> queues = frame.run().shared.queues;
    for (AsyncQueue<Integer> queue : node.choice(2) == 0 ? queues : queues.subList(0, 0)) {
      Integer item = frame.books().open("the backlog of " + node.label());
      if (!queue.offer(item)) {
        frame.books().close(item, "refused");
      }
    }
    AtomicInteger taken = new AtomicInteger();
    List<Coroutine<Void>> takers = queues.stream()
        .<Coroutine<Void>>map(queue -> () -> {
          frame.receive(queue.take());
          if (taken.incrementAndGet() > 1) {
            frame.books().breach("a loser took an item: " + node.label());
          }
          return null;
        })
        .toList();
    Blocks.inTime(frame, node, (inner, same) -> inner.step(node, () -> Async.race(takers)));
  }

  /** Once the run is over, all permits must be free, and what was not taken must still be queued. */
  void audit(Books books) throws Exception {
    for (AsyncQueue<Integer> queue : queues) {
      for (Integer item = queue.poll(); item != null; item = queue.poll()) {
        books.close(item, "left in its queue");
      }
    }
    int free = Async.run(() -> {
      int count = 0;
      for (; !semaphore.isLocked(); count++) {
        semaphore.acquire();
      }
      return count;
    });
    if (lock.isLocked() || free != PERMITS) {
      books.breach(
          "permits: %d of %d are free; locked: %b".formatted(free, PERMITS, lock.isLocked()));
    }
  }
}
