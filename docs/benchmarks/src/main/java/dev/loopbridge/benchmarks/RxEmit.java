package dev.loopbridge.benchmarks;

import static dev.loopbridge.rxjava.RxBridge.flowable;

import io.reactivex.rxjava3.core.BackpressureStrategy;
import io.reactivex.rxjava3.core.Flowable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Produces a Flowable for a subscriber whose demand is unbounded. */
@OperationsPerInvocation(Batch.ITEMS)
public class RxEmit extends Batch {
  @Benchmark
  public void loopbridge() {
    consume(flowable(out -> {
      for (int i = 0; i < ITEMS; i++) {
        out.emit(i);
      }
    }));
  }

  @Benchmark
  public void kotlin() {
    consume(KotlinRx.send());
  }

  @Benchmark
  public void kotlinFlow() {
    consume(KotlinRx.emit());
  }

  @Benchmark
  public void operators() {
    consume(Flowable.generate(() -> new int[1], (next, emitter) -> {
      if (next[0] < ITEMS) {
        emitter.onNext(next[0]++);
      } else {
        emitter.onComplete();
      }
    }));
  }

  @Benchmark
  public void blocking() {
    consume(Flowable.create(
        emitter -> PeerThreads.EXECUTOR.execute(() -> {
          for (int i = 0; i < ITEMS; i++) {
            emitter.onNext(i);
          }
          emitter.onComplete();
        }),
        BackpressureStrategy.BUFFER));
  }

  private static void consume(Flowable<Integer> items) {
    Sum.of(items).check(ITEMS, 0, 1);
  }
}
