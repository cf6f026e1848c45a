package dev.loopbridge.benchmarks;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static java.util.Objects.requireNonNull;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import reactor.core.publisher.Flux;

/** Awaits one Mono after another, each completing on another thread. */
@OperationsPerInvocation(Batch.HOPS)
public class AwaitRemote extends Batch {
  @Benchmark
  public void loopbridge() {
    check(Sum.of(mono(() -> {
      var sum = new Sum();
      for (int i = 0; i < HOPS; i++) {
        sum.add(requireNonNull(await(Sources.remote(i))));
      }
      return sum;
    })));
  }

  @Benchmark
  public void kotlin() {
    check(Sum.of(KotlinReactor.awaitRemote()));
  }

  @Benchmark
  public void operators() {
    check(Sum.of(Flux.range(0, HOPS).concatMap(Sources::remote)));
  }

  @Benchmark
  public void blocking() throws Exception {
    check(PeerThreads.call(() -> {
      var sum = new Sum();
      for (int i = 0; i < HOPS; i++) {
        sum.add(requireNonNull(Sources.remote(i).block()));
      }
      return sum;
    }));
  }

  private static void check(Sum sum) {
    sum.check(HOPS, 1, 1);
  }
}
