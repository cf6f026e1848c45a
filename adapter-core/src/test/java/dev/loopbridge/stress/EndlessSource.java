package dev.loopbridge.stress;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.forEachConcurrent;
import static dev.loopbridge.Async.mapOrdered;
import static dev.loopbridge.Async.mapUnordered;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.runWithDeadline;
import static dev.loopbridge.Async.sleep;
import static java.time.Duration.ofHours;

import dev.loopbridge.AsyncFunction;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Coroutine;
import dev.loopbridge.sync.AsyncEvent;
import dev.loopbridge.sync.AsyncQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A program that fails if the heap grows while one call works through an endless source. */
final class EndlessSource {
  /** Each runs until it is cancelled, and calls {@code done} once for each item. */
  enum Form {
    FOR_EACH_CONCURRENT,
    MAP_ORDERED,
    MAP_UNORDERED,
    BATCHES_OF_A_QUEUE,
    MOVED_DEADLINE;

    void consume(Runnable done) throws Exception {
      Iterable<Integer> numbers = () -> Stream.iterate(0, n -> n + 1).iterator();
      AsyncFunction<Integer, Integer> work = n -> {
        if (n % 16 == 0) {
          sleep(Duration.ZERO);
        }
        done.run();
        return n % 3 == 0 ? null : n;
      };
      switch (this) {
        case FOR_EACH_CONCURRENT -> forEachConcurrent(numbers, 8, work::apply);
        case MAP_ORDERED -> mapOrdered(numbers, 8, work).forEach(result -> {});
        case MAP_UNORDERED -> mapUnordered(numbers, 8, work).forEach(result -> {});
        case BATCHES_OF_A_QUEUE -> {
          AsyncQueue<Integer> queue = new AsyncQueue<>(64, Comparator.naturalOrder());
          createTask(() -> numbers.forEach(queue::put));
          for (AsyncIterator<Integer> items = queue.iterator(); items.hasNext(); ) {
            items.nextBatch(4, ofHours(1)).forEach(item -> done.run());
          }
        }
        case MOVED_DEADLINE ->
          runWithDeadline(ofHours(1), deadline -> {
            for (Integer n : numbers) {
              deadline.reschedule(ofHours(1));
              work.apply(n);
            }
          });
      }
    }
  }

  private static final int WARM_UP = 2_000;

  private EndlessSource() {}

  /** Takes a number of items. */
  public static void main(String[] arguments) throws Exception {
    int items = Integer.parseInt(arguments[0]);
    int between = items / (Heap.READINGS - 1) + 1;
    for (Form form : Form.values()) {
      List<Integer> used = new ArrayList<>();
      AtomicInteger count = new AtomicInteger();
      AsyncEvent measured = new AsyncEvent();
      Runnable done = () -> {
        int seen = count.incrementAndGet();
        if (seen == WARM_UP + used.size() * between && used.size() < Heap.READINGS) {
          used.add(Heap.used());
        }
        if (used.size() == Heap.READINGS) {
          measured.set();
        }
      };
      Coroutine.OfVoid consumer = () -> form.consume(done);

      run(() -> race(consumer.asCoroutine(), measured));

      System.out.printf("%d items of %s: %s bytes%n", items, form, used);
      Heap.assertFlat(used);
    }
  }
}
