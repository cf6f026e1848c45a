package dev.loopbridge.benchmarks;

import static dev.loopbridge.reactor.ReactorBridge.mono;

import dev.loopbridge.sync.AsyncLock;
import dev.loopbridge.sync.Permit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import reactor.core.publisher.Mono;

/** Takes and gives back a lock that nobody else wants. */
@OperationsPerInvocation(Batch.ITEMS)
public class Locking extends Batch {
  @Benchmark
  public void loopbridge() {
    check(mono(() -> {
      var lock = new AsyncLock();
      var sum = new Sum();
      for (int i = 0; i < ITEMS; i++) {
        try (Permit permit = lock.acquire()) {
          sum.add(i);
        }
      }
      return sum;
    }));
  }

  @Benchmark
  public void kotlin() {
    check(KotlinChannels.lock());
  }

  private static void check(Mono<Sum> sum) {
    Sum.of(sum).check(ITEMS, 0, 1);
  }
}
