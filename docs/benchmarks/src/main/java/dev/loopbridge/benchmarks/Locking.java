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
  // Shared, or the JIT would leave the locking out.
  private static final AsyncLock LOCK = new AsyncLock();

  @Benchmark
  public void loopbridge() {
    check(mono(() -> {
      var sum = new Sum();
      for (int i = 0; i < ITEMS; i++) {
        try (Permit permit = LOCK.acquire()) {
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
