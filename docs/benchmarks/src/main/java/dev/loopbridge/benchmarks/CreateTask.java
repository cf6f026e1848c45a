package dev.loopbridge.benchmarks;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/**
 * Starts one task after another, and waits for its value. The parent is a virtual thread, as a
 * builder's body is: waking a platform thread costs far more.
 */
@OperationsPerInvocation(Batch.HOPS)
public class CreateTask extends Batch {
  @Benchmark
  public void loopbridge() throws Exception {
    check(PeerThreads.call(() -> run(() -> {
      var sum = new Sum();
      for (int i = 0; i < HOPS; i++) {
        int value = i;
        sum.add(await(createTask(() -> value)));
      }
      return sum;
    })));
  }

  @Benchmark
  public void thread() throws Exception {
    check(PeerThreads.call(() -> {
      var sum = new Sum();
      for (int i = 0; i < HOPS; i++) {
        int value = i;
        Thread child = PeerThreads.FACTORY.newThread(() -> sum.add(value));
        child.start();
        child.join();
      }
      return sum;
    }));
  }

  @Benchmark
  public void kotlin() {
    check(KotlinTasks.createOnEventLoop());
  }

  @Benchmark
  public void kotlinPool() {
    check(KotlinTasks.createOnPool());
  }

  private static void check(Sum sum) {
    sum.check(HOPS, 0, 1);
  }
}
