package dev.loopbridge.benchmarks;

import static dev.loopbridge.reactor.ReactorBridge.mono;

import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Subscribes to bodies that return at once, 256 at a time. */
@OperationsPerInvocation(Batch.HOPS)
public class Subscribe extends Batch {
  @Benchmark
  public void loopbridge() {
    subscribe(i -> mono(() -> i));
  }

  @Benchmark
  public void kotlin() {
    subscribe(KotlinReactor::value);
  }

  /** The only contender whose body stays on the subscriber's thread. */
  @Benchmark
  public void operators() {
    subscribe(i -> Mono.fromCallable(() -> i));
  }

  @Benchmark
  public void subscribeOn() {
    subscribe(i -> Mono.fromCallable(() -> i).subscribeOn(Schedulers.parallel()));
  }

  @Benchmark
  public void blocking() {
    subscribe(i -> PeerThreads.blocking(() -> i));
  }

  private static void subscribe(Function<Integer, Mono<Integer>> body) {
    inFlight(body).check(HOPS, 0, 1);
  }
}
