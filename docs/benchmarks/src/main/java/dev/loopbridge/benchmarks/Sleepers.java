package dev.loopbridge.benchmarks;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;

import dev.loopbridge.Task;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;

/**
 * Puts many tasks to sleep on one loop, and cancels them. It takes a {@link Mode}, a number of tasks
 * and one of rounds, and prints {@code name value} for each sample: bytes or nanoseconds per task.
 */
public final class Sleepers {
  /** What a JVM measures. */
  public enum Mode {
    /** The time, with no warm-up. */
    COLD,
    /** The time, for these tasks and for a tenth of them. */
    WARM,
    /** The heap. Its forced collections would change the time to cancel. */
    HEAP
  }

  private static final Duration NAP = Duration.ofHours(1);
  private static final int WARM_UP_ROUNDS = 5;

  private final Task<?>[] tasks;

  // Tasks of the one loop.
  private int asleep;

  private Sleepers(int count) {
    tasks = new Task<?>[count];
  }

  public static void main(String[] args) throws Exception {
    Mode mode = Mode.valueOf(args[0]);
    int many = Integer.parseInt(args[1]);
    int rounds = Integer.parseInt(args[2]);
    for (int i = 0; mode != Mode.COLD && i < WARM_UP_ROUNDS; i++) {
      new Sleepers(many / 10).time("warm-up");
    }
    for (int i = 0; i < rounds; i++) {
      switch (mode) {
        case COLD -> new Sleepers(many).time("cold");
        case WARM -> {
          new Sleepers(many / 10).time("few");
          new Sleepers(many).time("many");
        }
        case HEAP -> new Sleepers(many).weigh();
      }
    }
  }

  private void weigh() throws Exception {
    run(() -> {
      long before = liveBytes();
      start();
      print("heap", liveBytes() - before);
      cancel();
    });
    checkCancelled();
  }

  private void time(String name) throws Exception {
    System.gc();
    run(() -> {
      long begun = System.nanoTime();
      start();
      long started = System.nanoTime();
      cancel();
      long ended = System.nanoTime();
      print(name + ".start", started - begun);
      print(name + ".cancel", ended - started);
      print(name + ".total", ended - begun);
    });
    checkCancelled();
  }

  /** Returns once every task is asleep. */
  private void start() {
    for (int i = 0; i < tasks.length; i++) {
      tasks[i] = createTask(this::nap);
    }
    sleep(Duration.ZERO);
    if (asleep != tasks.length) {
      throw new IllegalStateException(asleep + " of " + tasks.length + " tasks are asleep");
    }
  }

  private void nap() {
    asleep++;
    try {
      sleep(NAP);
    } finally {
      asleep--;
    }
  }

  /** Returns once every task has ended. */
  private void cancel() {
    for (Task<?> task : tasks) {
      task.cancel();
    }
    while (asleep > 0) {
      sleep(Duration.ZERO);
    }
  }

  private void checkCancelled() {
    if (!Arrays.stream(tasks).allMatch(Task::isCancelled)) {
      throw new IllegalStateException("A task did not end as cancelled");
    }
  }

  private void print(String name, long total) {
    System.out.println(name + " " + (double) total / tasks.length);
  }

  private static long liveBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
