package dev.loopbridge.benchmarks;

import static dev.loopbridge.Async.generate;
import static dev.loopbridge.reactor.ReactorBridge.mono;

import dev.loopbridge.Producer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Reads a generator, which runs only while an item is wanted. */
@OperationsPerInvocation(Batch.HOPS)
public class Generate extends Batch {
  @Benchmark
  public void loopbridge() {
    Producer<Integer> numbers = out -> {
      for (int i = 0; i < HOPS; i++) {
        out.emit(i);
      }
    };
    Sum.of(mono(() -> {
          var sum = new Sum();
          generate(numbers).forEach(sum::add);
          return sum;
        }))
        .check(HOPS, 0, 1);
  }

  @Benchmark
  public void kotlin() {
    KotlinChannels.onEventLoop(0, HOPS).check(HOPS, 0, 1);
  }
}
