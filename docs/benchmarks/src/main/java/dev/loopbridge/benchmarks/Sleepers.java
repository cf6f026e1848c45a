package dev.loopbridge.benchmarks;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;

import dev.loopbridge.Task;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;

/**
 * Puts many tasks to sleep on one loop, and cancels them. Given a number of tasks and of rounds, it
 * prints a line of {@code name value} for each sample: bytes or nanoseconds per task. Zero rounds
 * stands for a single one with no warm-up.
 */
public final class Sleepers {
  private static final Duration NAP = Duration.ofHours(1);
  private static final int WARM_UP_ROUNDS = 5;
  private static final int MAX_HEAP_ROUNDS = 3;

  private final Task<?>[] tasks;

  // Tasks of the one loop.
  private int asleep;

  private Sleepers(int count) {
    tasks = new Task<?>[count];
  }

  public static void main(String[] args) throws Exception {
    int many = Integer.parseInt(args[0]);
    int rounds = Integer.parseInt(args[1]);
    if (rounds == 0) {
      new Sleepers(many).time("cold");
      return;
    }
    for (int i = 0; i < WARM_UP_ROUNDS; i++) {
      new Sleepers(many / 10).time("warm-up");
    }
    // Apart from the timed rounds, where a forced collection would change the cost of cancelling.
    for (int i = 0; i < Math.min(rounds, MAX_HEAP_ROUNDS); i++) {
      new Sleepers(many).weigh();
    }
    for (int i = 0; i < rounds; i++) {
      new Sleepers(many / 10).time("few");
      new Sleepers(many).time("many");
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
