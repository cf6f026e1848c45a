package dev.loopbridge.benchmarks;

import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.reactor.ReactorBridge.mono;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Moves one call after another to a thread that may block. */
@OperationsPerInvocation(Batch.HOPS)
public class ToThread extends Batch {
  @Benchmark
  @Fork(jvmArgsAppend = "-Dloopbridge.threads=pooled")
  public void loopbridge() {
    Sum.of(mono(() -> {
          var sum = new Sum();
          for (int i = 0; i < HOPS; i++) {
            int item = i;
            sum.add(toThread(() -> item));
          }
          return sum;
        }))
        .check(HOPS, 0, 1);
  }

  @Benchmark
  public void kotlin() {
    KotlinServices.blockingCallsOnEventLoop().check(HOPS, 0, 1);
  }

  @Benchmark
  public void kotlinPool() {
    Sum.of(KotlinServices.blockingCallsOnPool()).check(HOPS, 0, 1);
  }
}
