package dev.loopbridge.benchmarks;

import static dev.loopbridge.reactor.ReactorBridge.flux;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import reactor.core.publisher.Flux;

/** Produces a Flux for a subscriber whose demand is unbounded. */
@OperationsPerInvocation(Batch.ITEMS)
public class Emit extends Batch {
  @Benchmark
  public void loopbridge() {
    consume(flux(out -> {
      for (int i = 0; i < ITEMS; i++) {
        out.emit(i);
      }
    }));
  }

  @Benchmark
  public void kotlin() {
    consume(KotlinReactor.send());
  }

  @Benchmark
  public void kotlinFlow() {
    consume(KotlinReactor.emit());
  }

  @Benchmark
  public void operators() {
    consume(Flux.generate(() -> new int[1], (next, sink) -> {
      if (next[0] < ITEMS) {
        sink.next(next[0]++);
      } else {
        sink.complete();
      }
      return next;
    }));
  }

  @Benchmark
  public void blocking() {
    consume(Flux.create(sink -> PeerThreads.EXECUTOR.execute(() -> {
      for (int i = 0; i < ITEMS; i++) {
        sink.next(i);
      }
      sink.complete();
    })));
  }

  private static void consume(Flux<Integer> items) {
    Sum.of(items).check(ITEMS, 0, 1);
  }
}
