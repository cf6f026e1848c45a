package dev.loopbridge.benchmarks;

import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Reads a synchronous Flux, item by item. All who prefetch use Reactor's default amount. */
@OperationsPerInvocation(Batch.ITEMS)
public class Iterate extends Batch {
  @Benchmark
  public void loopbridge() {
    check(Sum.of(mono(() -> {
      var sum = new Sum();
      for (int item : iterate(Sources.range())) {
        sum.add(item);
      }
      return sum;
    })));
  }

  @Benchmark
  public void kotlin() {
    check(Sum.of(KotlinReactor.iterate()));
  }

  @Benchmark
  public void operators() {
    check(Sum.of(Sources.range()));
  }

  @Benchmark
  public void blocking() throws Exception {
    check(PeerThreads.call(() -> {
      var sum = new Sum();
      for (int item : Sources.range().toIterable()) {
        sum.add(item);
      }
      return sum;
    }));
  }

  private static void check(Sum sum) {
    sum.check(ITEMS, 0, 1);
  }
}
