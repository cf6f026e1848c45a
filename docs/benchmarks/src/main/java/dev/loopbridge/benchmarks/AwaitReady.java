package dev.loopbridge.benchmarks;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static java.util.Objects.requireNonNull;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import reactor.core.publisher.Flux;

/** Awaits one Mono after another, each of them ready. */
@OperationsPerInvocation(Batch.ITEMS)
public class AwaitReady extends Batch {
  @Benchmark
  public void loopbridge() {
    check(Sum.of(mono(() -> {
      var sum = new Sum();
      for (int i = 0; i < ITEMS; i++) {
        sum.add(requireNonNull(await(Sources.ready(i))));
      }
      return sum;
    })));
  }

  @Benchmark
  public void kotlin() {
    check(Sum.of(KotlinReactor.awaitReady()));
  }

  @Benchmark
  public void operators() {
    check(Sum.of(Flux.range(0, ITEMS).concatMap(Sources::ready)));
  }

  @Benchmark
  public void blocking() throws Exception {
    check(PeerThreads.call(() -> {
      var sum = new Sum();
      for (int i = 0; i < ITEMS; i++) {
        sum.add(requireNonNull(Sources.ready(i).block()));
      }
      return sum;
    }));
  }

  private static void check(Sum sum) {
    sum.check(ITEMS, 1, 1);
  }
}
