package dev.loopbridge.benchmarks;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import reactor.core.publisher.Mono;

/** Serves requests, 256 at a time. Each makes one call, and then three at once with its answer. */
@OperationsPerInvocation(Batch.HOPS)
public class Request extends Batch {
  @Benchmark
  public void loopbridge() {
    serve(i -> mono(() -> {
      int id = requireNonNull(await(Sources.remote(i)));
      List<Integer> parts = await(gather(
          toFuture(Sources.remote(id)),
          toFuture(Sources.remote(id + 1)),
          toFuture(Sources.remote(id + 2))));
      return parts.get(0) + parts.get(1) + parts.get(2);
    }));
  }

  @Benchmark
  public void kotlin() {
    serve(KotlinReactor::request);
  }

  @Benchmark
  public void operators() {
    serve(i -> Sources.remote(i).flatMap(Request::fanOut));
  }

  /** Blocks on a {@code zip}, which is cheaper than a thread for each of the three calls. */
  @Benchmark
  public void blocking() {
    serve(i -> PeerThreads.blocking(() -> {
      int id = requireNonNull(Sources.remote(i).block());
      return requireNonNull(fanOut(id).block());
    }));
  }

  private static Mono<Integer> fanOut(int id) {
    return Mono.zip(Sources.remote(id), Sources.remote(id + 1), Sources.remote(id + 2))
        .map(parts -> parts.getT1() + parts.getT2() + parts.getT3());
  }

  private static void serve(Function<Integer, Mono<Integer>> handler) {
    inFlight(handler).check(HOPS, 9, 3); // Request i is answered (i + 2) + (i + 3) + (i + 4).
  }
}
