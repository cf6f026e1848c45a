package dev.loopbridge.benchmarks;

import static dev.loopbridge.rxjava.RxBridge.iterate;
import static dev.loopbridge.rxjava.RxBridge.single;

import io.reactivex.rxjava3.core.Single;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Reads a synchronous Flowable, item by item. All who prefetch use RxJava's default amount. */
@OperationsPerInvocation(Batch.ITEMS)
public class RxIterate extends Batch {
  @Benchmark
  public void loopbridge() {
    Single<Sum> body = single(() -> {
      var sum = new Sum();
      for (int item : iterate(Sources.rxRange())) {
        sum.add(item);
      }
      return sum;
    });
    check(body.blockingGet());
  }

  @Benchmark
  public void kotlin() {
    check(KotlinRx.iterate().blockingGet());
  }

  @Benchmark
  public void operators() {
    check(Sum.of(Sources.rxRange()));
  }

  @Benchmark
  public void blocking() throws Exception {
    check(PeerThreads.call(() -> {
      var sum = new Sum();
      for (int item : Sources.rxRange().blockingIterable()) {
        sum.add(item);
      }
      return sum;
    }));
  }

  private static void check(Sum sum) {
    sum.check(ITEMS, 0, 1);
  }
}
