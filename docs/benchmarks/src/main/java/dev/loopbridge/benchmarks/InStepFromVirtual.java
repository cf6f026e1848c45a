package dev.loopbridge.benchmarks;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** As {@link InStep}, from a thread of the kind that tasks have. */
@OperationsPerInvocation(Batch.HOPS)
public class InStepFromVirtual extends Batch {
  @Benchmark
  public void loopbridge() throws Exception {
    PeerThreads.call(InStep::subscribeToEach).check(HOPS, 0, 1);
  }

  @Benchmark
  public void thread() throws Exception {
    PeerThreads.call(InStep::joinEach).check(HOPS, 0, 1);
  }
}
