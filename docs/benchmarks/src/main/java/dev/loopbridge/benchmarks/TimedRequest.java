package dev.loopbridge.benchmarks;

import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Serves requests that each make one call, under a timeout that never fires. */
@OperationsPerInvocation(Batch.HOPS)
public class TimedRequest extends Batch {
  static final Duration LIMIT = Duration.ofSeconds(30);

  @Benchmark
  public void loopbridge() {
    inFlight(i -> mono(() -> withTimeout(LIMIT, () -> requireNonNull(await(Sources.remote(i))))))
        .check(HOPS, 1, 1);
  }

  @Benchmark
  public void kotlin() {
    inFlight(KotlinServices::timed).check(HOPS, 1, 1);
  }

  @Benchmark
  public void blocking() {
    inFlight(i -> PeerThreads.blocking(() -> requireNonNull(Sources.remote(i).block(LIMIT))))
        .check(HOPS, 1, 1);
  }
}
