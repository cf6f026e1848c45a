package dev.loopbridge.benchmarks;

import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Warmup;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * What all benchmarks share. One invocation is a batch of operations, large enough that handing it
 * to another thread and waiting for it does not show in the time of one.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(
    value = 1,
    jvmArgsPrepend = {"-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch"})
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
public abstract class Batch {
  /** The size of a batch of operations that stay on their thread. */
  static final int ITEMS = 500_000;

  /** The size of a batch of operations that each cross threads. */
  static final int HOPS = 10_000;

  /**
   * Subscribes to {@code call} for each number below {@link #HOPS}, 256 at a time, and on a
   * non-blocking thread, as a server does.
   */
  static Sum inFlight(Function<Integer, Mono<Integer>> call) {
    return Sum.of(Flux.range(0, HOPS).subscribeOn(Schedulers.single()).flatMap(call, 256));
  }
}
