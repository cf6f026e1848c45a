package dev.loopbridge.stress;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Async;
import dev.loopbridge.contract.Steps;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** Holds the first of two threads until the second arrives, then gives one of them a head start. */
final class StartLine {
  // Spinning keeps both threads on their cores. The bound keeps a busy machine usable.
  private static final long SPIN_NANOS = 30_000;

  private final CountDownLatch arrived = new CountDownLatch(2);
  private final AtomicInteger awake = new AtomicInteger();
  private final long leftDelay;
  private final long rightDelay;

  /** Head starts are spread by magnitude, from a few instructions to the waking of a thread. */
  StartLine(SplittableRandom random) {
    long headStart = random.nextLong(1L << random.nextInt(4, 18));
    boolean leftFirst = random.nextBoolean();
    leftDelay = leftFirst ? 0 : headStart;
    rightDelay = leftFirst ? headStart : 0;
  }

  void crossLeft() {
    cross(leftDelay);
  }

  void crossRight() {
    cross(rightDelay);
  }

  private void cross(long delay) {
    arrived.countDown();
    blockOn(arrived, "the other thread");
    awake.incrementAndGet();
    spin(2 * SPIN_NANOS, () -> awake.get() == 2);
    spin(delay, () -> false);
  }

  /** Waits for {@code latch}, without leaving the core if it opens soon. */
  static void blockOn(CountDownLatch latch, String what) {
    spin(SPIN_NANOS, () -> latch.getCount() == 0);
    try {
      assertTrue(
          latch.await(Steps.PATIENCE.toNanos(), TimeUnit.NANOSECONDS),
          () -> "Waited in vain for " + what + ":\n" + Async.dumpTasks());
    } catch (InterruptedException e) {
      throw new AssertionError("Interrupted while waiting for " + what, e);
    }
  }

  private static void spin(long nanos, BooleanSupplier done) {
    long start = System.nanoTime();
    while (!done.getAsBoolean() && System.nanoTime() - start < nanos) {
      Thread.onSpinWait();
    }
  }
}
