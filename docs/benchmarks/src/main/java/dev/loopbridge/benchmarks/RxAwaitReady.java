package dev.loopbridge.benchmarks;

import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.single;

import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Awaits one Single after another, each of them ready. */
@OperationsPerInvocation(Batch.ITEMS)
public class RxAwaitReady extends Batch {
  @Benchmark
  public void loopbridge() {
    Single<Sum> body = single(() -> {
      var sum = new Sum();
      for (int i = 0; i < ITEMS; i++) {
        sum.add(await(Sources.rxReady(i)));
      }
      return sum;
    });
    check(body.blockingGet());
  }

  @Benchmark
  public void kotlin() {
    check(KotlinRx.awaitReady().blockingGet());
  }

  @Benchmark
  public void operators() {
    check(Sum.of(Flowable.range(0, ITEMS).concatMapSingle(Sources::rxReady)));
  }

  @Benchmark
  public void blocking() throws Exception {
    check(PeerThreads.call(() -> {
      var sum = new Sum();
      for (int i = 0; i < ITEMS; i++) {
        sum.add(Sources.rxReady(i).blockingGet());
      }
      return sum;
    }));
  }

  private static void check(Sum sum) {
    sum.check(ITEMS, 1, 1);
  }
}
