package dev.loopbridge.benchmarks;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.reactor.ReactorBridge.mono;

import dev.loopbridge.sync.AsyncQueue;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import reactor.core.publisher.Mono;

/** Passes items from one task to another through a bounded queue. */
@OperationsPerInvocation(Batch.ITEMS)
public class Queueing extends Batch {
  static final int CAPACITY = 64;

  @Benchmark
  public void loopbridge() {
    check(mono(() -> {
      var queue = new AsyncQueue<Integer>(CAPACITY);
      createTask(() -> {
        for (int i = 0; i < ITEMS; i++) {
          queue.put(i);
        }
      });
      var sum = new Sum();
      for (int i = 0; i < ITEMS; i++) {
        sum.add(queue.take());
      }
      return sum;
    }));
  }

  /** Its two coroutines take turns, as two tasks do. */
  @Benchmark
  public void kotlin() {
    KotlinChannels.onEventLoop(CAPACITY, ITEMS).check(ITEMS, 0, 1);
  }

  @Benchmark
  public void kotlinPool() {
    check(KotlinChannels.onPool(CAPACITY, ITEMS));
  }

  private static void check(Mono<Sum> sum) {
    Sum.of(sum).check(ITEMS, 0, 1);
  }
}
