package dev.loopbridge.benchmarks;

import static dev.loopbridge.Async.run;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static java.util.Objects.requireNonNull;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Enters coroutines from blocking code, for one await of a ready Mono each time. */
@OperationsPerInvocation(Batch.HOPS)
public class RunReady extends Batch {
  @Benchmark
  public void loopbridge() throws Exception {
    var sum = new Sum();
    for (int i = 0; i < HOPS; i++) {
      int value = i;
      sum.add(run(() -> requireNonNull(await(Sources.ready(value)))));
    }
    sum.check(HOPS, 1, 1);
  }

  @Benchmark
  public void kotlin() {
    KotlinServices.runReady().check(HOPS, 1, 1);
  }
}
