package dev.loopbridge.benchmarks;

import static dev.loopbridge.reactor.ReactorBridge.mono;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import reactor.core.publisher.Mono;

/** Subscribes from a thread that may wait, and so has each result when {@code subscribe} returns. */
@OperationsPerInvocation(Batch.HOPS)
public class InStep extends Batch {
  @Benchmark
  public void loopbridge() throws Exception {
    subscribeToEach().check(HOPS, 0, 1);
  }

  @Benchmark
  public void thread() throws Exception {
    joinEach().check(HOPS, 0, 1);
  }

  static Sum subscribeToEach() {
    var sum = new Sum();
    for (int i = 0; i < HOPS; i++) {
      Integer value = i;
      Mono<Integer> body = mono(() -> value);
      body.subscribe(sum::add);
    }
    return sum;
  }

  static Sum joinEach() throws InterruptedException {
    var sum = new Sum();
    for (int i = 0; i < HOPS; i++) {
      int value = i;
      Thread child = PeerThreads.FACTORY.newThread(() -> sum.add(value));
      child.start();
      child.join();
    }
    return sum;
  }
}
