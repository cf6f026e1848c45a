package dev.loopbridge.benchmarks;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Two tasks take turns. An operation is one switch, not a round trip. */
@OperationsPerInvocation(Batch.HOPS)
public class SwitchTasks extends Batch {
  @Benchmark
  public void loopbridge() throws Exception {
    var turns = new Turns();
    run(() -> await(gather(createTask(() -> play(turns, 0)), createTask(() -> play(turns, 1)))));
    turns.check();
  }

  @Benchmark
  public void thread() throws Exception {
    PeerThreads.call(() -> new Rally().play()).check();
  }

  @Benchmark
  public void kotlin() {
    KotlinTasks.takeTurns().check();
  }

  private static void play(Turns turns, int player) {
    for (int i = 0; i < Turns.EACH; i++) {
      turns.take(player);
      sleep(Duration.ZERO);
    }
  }

  /** The least that two threads need to take turns. */
  private static final class Rally {
    private final Turns turns = new Turns();

    // Written by the player that it names.
    private volatile int next;

    Turns play() throws InterruptedException {
      Thread first = Thread.currentThread();
      Thread second = PeerThreads.FACTORY.newThread(() -> play(1, first));
      second.start();
      play(0, second);
      second.join();
      return turns;
    }

    private void play(int player, Thread other) {
      for (int i = 0; i < Turns.EACH; i++) {
        while (next != player) {
          LockSupport.park();
        }
        turns.take(player);
        next = 1 - player;
        LockSupport.unpark(other);
      }
    }
  }
}
