package dev.loopbridge.benchmarks;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static java.util.Objects.requireNonNull;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import reactor.core.publisher.Mono;

/** Serves requests through a controller, a service and a repository that each return a builder. */
@OperationsPerInvocation(Batch.HOPS)
public class Layers extends Batch {
  @Benchmark
  public void loopbridge() {
    inFlight(Layers::controller).check(HOPS, 2, 1);
  }

  @Benchmark
  public void kotlin() {
    inFlight(KotlinServices::controller).check(HOPS, 2, 1);
  }

  /** One thread for the whole request, in which the layers would be plain calls. */
  @Benchmark
  public void blocking() {
    inFlight(i -> PeerThreads.blocking(() -> {
          int id = requireNonNull(Sources.remote(i).block());
          return requireNonNull(Sources.remote(id).block());
        }))
        .check(HOPS, 2, 1);
  }

  private static Mono<Integer> controller(int i) {
    return mono(() -> requireNonNull(await(service(i))));
  }

  private static Mono<Integer> service(int i) {
    return mono(() -> {
      int id = requireNonNull(await(repository(i)));
      return requireNonNull(await(Sources.remote(id)));
    });
  }

  private static Mono<Integer> repository(int i) {
    return mono(() -> requireNonNull(await(Sources.remote(i))));
  }
}
