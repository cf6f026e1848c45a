package dev.loopbridge.benchmarks;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Makes a call for each item of a list, 64 at a time. */
@OperationsPerInvocation(Batch.HOPS)
public class MapRemote extends Batch {
  static final int AT_ONCE = 64;
  static final List<Integer> INPUT = IntStream.range(0, HOPS).boxed().toList();

  @Benchmark
  public void loopbridge() {
    check(mono(() -> {
      var sum = new Sum();
      mapConcurrent(INPUT, AT_ONCE, i -> requireNonNull(await(Sources.remote(i))))
          .forEach(sum::add);
      return sum;
    }));
  }

  @Benchmark
  public void kotlin() {
    check(KotlinServices.mapRemote());
  }

  /** Kotlin's coroutines take turns here, as the tasks of a loop do. */
  @Benchmark
  public void kotlinLoop() {
    KotlinServices.mapRemoteOnEventLoop().check(HOPS, 1, 1);
  }

  /** Plain tasks that share the items. No call is a task of its own, and no result is kept. */
  @Benchmark
  public void tasks() {
    check(mono(() -> {
      var sum = new Sum();
      Iterator<Integer> items = INPUT.iterator();
      for (int i = 0; i < AT_ONCE; i++) {
        createTask(() -> {
          while (items.hasNext()) {
            sum.add(requireNonNull(await(Sources.remote(items.next()))));
          }
        });
      }
      return sum;
    }));
  }

  /** Threads that take turns in order, by park and unpark, with no task, cancel or Context. */
  @Benchmark
  public void thread() throws InterruptedException {
    new BareWorkers().run().check(HOPS, 1, 1);
  }

  /** The least that a thread for each call can cost: these do not even take turns. */
  @Benchmark
  public void blocking() {
    var next = new AtomicInteger();
    Mono<List<Integer>> worker = PeerThreads.blocking(() -> {
      List<Integer> results = new ArrayList<>();
      for (int i = next.getAndIncrement(); i < HOPS; i = next.getAndIncrement()) {
        results.add(requireNonNull(Sources.remote(i).block()));
      }
      return results;
    });
    Sum.of(Flux.range(0, AT_ONCE).flatMap(each -> worker).flatMapIterable(results -> results))
        .check(HOPS, 1, 1);
  }

  private static void check(Mono<Sum> sum) {
    Sum.of(sum).check(HOPS, 1, 1);
  }
}
