package dev.loopbridge.benchmarks;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static java.util.Objects.requireNonNull;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import reactor.core.publisher.Mono;

/** Awaits one builder after another, each of which returns at once. */
@OperationsPerInvocation(Batch.HOPS)
public class AwaitBuilder extends Batch {
  @Benchmark
  public void loopbridge() {
    check(mono(() -> {
      var sum = new Sum();
      for (int i = 0; i < HOPS; i++) {
        Integer value = i;
        sum.add(requireNonNull(await(mono(() -> value))));
      }
      return sum;
    }));
  }

  @Benchmark
  public void kotlin() {
    check(KotlinServices.awaitBuilder());
  }

  private static void check(Mono<Sum> sum) {
    Sum.of(sum).check(HOPS, 0, 1);
  }
}
