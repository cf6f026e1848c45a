package dev.loopbridge.internal.scheduler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.internal.task.TaskState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * A real {@link Loop}, with its baton, inbox and tasks, and a record of who ran on it. Only the
 * source of threads differs: Lincheck schedules platform threads, and must see them end.
 */
final class ModelledLoop {

  private final ConcurrentLinkedQueue<Thread> threads = new ConcurrentLinkedQueue<>();
  final Loop loop = new Loop(new JumpingClock(), body -> newThread(body).start(), null);
  private final AtomicInteger holders = new AtomicInteger();
  private final AtomicBoolean twoHolders = new AtomicBoolean();
  private final ConcurrentLinkedQueue<String> turns = new ConcurrentLinkedQueue<>();

  void startYielding(String name) {
    start(task -> {
      hold(name + 1);
      task.suspension.yieldTurn();
      hold(name + 2);
    });
  }

  void start(Consumer<TaskState<?>> body) {
    new TaskState<>(loop.unread, "task", null, () -> {
          body.accept(CurrentTask.orNull());
          return null;
        })
        .startUnowned(null);
  }

  void post(RunOn place, String turn) {
    loop.submit(place, () -> hold(turn));
  }

  /** What each holder of the baton does. Lincheck can switch threads in the middle of it. */
  void hold(String turn) {
    if (holders.incrementAndGet() != 1 || !loop.isHeld()) {
      twoHolders.set(true);
    }
    turns.add(turn);
    holders.decrementAndGet();
  }

  private Thread newThread(Runnable body) {
    Thread thread = new Thread(body);
    thread.setDaemon(true);
    threads.add(thread);
    return thread;
  }

  /**
   * Runs {@code mine} here and {@code others} on threads of their own. Returns when all threads have
   * ended, the loop's too, so a task that is left parked is a deadlock.
   */
  void inParallel(Runnable mine, Runnable... others) {
    for (Runnable actor : others) {
      newThread(actor).start();
    }
    mine.run();
    try {
      for (Thread thread = threads.poll(); thread != null; thread = threads.poll()) {
        thread.join();
      }
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** Each turn came once, and those with the same letter came in order. */
  void assertTurns(String... expected) {
    assertFalse(twoHolders.get(), "The baton had two holders");
    List<String> byLetter = new ArrayList<>(turns);
    byLetter.sort((one, other) -> one.charAt(0) - other.charAt(0));
    assertEquals(List.of(expected), byLetter);
  }
}
